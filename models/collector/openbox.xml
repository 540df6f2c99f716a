<openbox_config xmlns="http://openbox.org/3.4/rc">
  <theme><name>{theme}</name><titleLayout>NLC</titleLayout></theme>
  <desktops><number>1</number></desktops>
  <mouse>
    <context name="Titlebar">
      <mousebind button="Left" action="Drag"><action name="Move"/></mousebind>
    </context>
    <context name="Close">
      <mousebind button="Left" action="Click"><action name="Close"/></mousebind>
    </context>
    <context name="Client">
      <mousebind button="Left" action="Press"><action name="Focus"/><action name="Raise"/></mousebind>
    </context>
  </mouse>
  <applications>
    <application type="normal"><maximized>{full}</maximized></application>
  </applications>
</openbox_config>
