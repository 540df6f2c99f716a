# Apps that no model and no rule was fitted on. development.yaml explains the steps.
wagtail:
  viewport: [1280, 720]
  steps:
    - {go: /admin/login/}
    - {is: typing, type: {"#id_username": admin, "#id_password": wrong-one}}
    - {is: error, click: "[type=submit]", until: "text=didn't match"}
    - {type: {"#id_password": orchard-lamp-41}, click: "[type=submit]", until: text=Documents}
    - {go: /admin/users/}
    - {is: toggle, click: "tbody [type=checkbox]"}
    - {is: scroll, scroll: 400}
    - {go: /admin/users/}
    - {is: typing, type: {"#id_q": marsh}}
    - {is: page, go: /admin/groups/}
    - {is: page, go: /admin/users/new/}
    - {is: typing, type: {"#id_username": wren, "#id_email": nowhere}}
    - {is: error, click: "main form [type=submit]", until: .error-message}
    - {is: page, go: /admin/redirects/add/}
    - {is: error, click: "main form [type=submit]", until: .error-message}
    - {is: page, go: /admin/documents/}
    - {is: page, go: /admin/images/}
    - {is: page, go: /admin/pages/3/edit/}
    - {is: typing, type: {"#id_title": Home of the reserve}}
    - {is: message, click: button.action-save, until: .messages .success}
    - {go: /admin/sites/edit/2/}
    - {is: menu, click: ".chosen .w-dropdown__toggle", until: .tippy-box}
trac:
  viewport: [1100, 620]
  steps:
    - {go: /wiki}
    - {is: page, go: /wiki/TracGuide}
    - {is: scroll, scroll: 260}
    - {is: page, go: /wiki/TracTickets}
    - {is: scroll, scroll: 480}
    - {is: scroll, scroll: -200}
    - {is: page, go: /newticket}
    - {is: typing, type: {"#field-reporter": wren}}
    - {is: error, click: "[name=submit]", until: "#warning"}
    - {is: page, go: /roadmap}
    - {is: page, go: /timeline}
    - {is: toggle, click: "#prefs [type=checkbox]"}
    - {is: page, go: /prefs}
    - {is: message, type: {"[name=name]": Wren}, click: "[value='Save changes']", until: "#notice"}
    - {is: page, go: /admin/ticket/priority}
    - {is: page, go: /admin/ticket/resolution}
    - {is: message, type: {"#addenum [name=name]": postponed}, click: "#addenum [name=add]", until: "#notice"}
    - {is: page, go: /admin/ticket/milestones}
    - {is: page, go: /search}
    - {is: content, type: {"#q": workflow}, press: Enter, until: "#results"}
fava:
  viewport: [1366, 768]
  steps:
    - {go: /reserve/income_statement/, until: text=Net Profit}
    - {is: page, click: "aside >> text=Balance Sheet", until: "h1:has-text('Balance Sheet')"}
    - {is: page, click: "aside >> text=Trial Balance", until: "h1:has-text('Trial Balance')"}
    - {is: scroll, scroll: 250}
    - {is: page, click: "aside >> text=Journal", until: "h1:has-text('Journal')"}
    - {is: scroll, scroll: 330}
    - {is: scroll, scroll: -120}
    - {is: dialog, click: "aside [href='#add-transaction']", until: "[placeholder=Payee]"}
    - {is: typing, type: {"[placeholder=Narration]": New gate}}
    - {is: close, click: .close}
    - {is: dialog, click: "aside [href='#export']", until: text=Download}
    - {is: close, click: .close}
    - {is: page, click: "aside >> text=Statistics", until: "h1:has-text('Statistics')"}
    - {is: page, click: "aside >> text=Options", until: "h1:has-text('Options')"}
    - {is: scroll, scroll: 500}
    - {is: page, click: "aside >> text=Query", until: "h1:has-text('Query')"}
    - {is: typing, click: .cm-content, press: x}
    - {is: error, click: "button:has-text('Submit')", until: "text=syntax error"}
    - {go: /reserve/journal/, until: text=Avocet}
    - {is: content, go: "/reserve/journal/?time=2024-03", until: text=survey}
locust:
  viewport: [1200, 700]
  steps:
    - {go: /, until: text=Start new load test}
    - {is: typing, type: {"[name=userCount]": "3"}}
    - {is: content, click: text=Advanced options}
    - {is: page, click: "[type=submit]", until: text=Aggregated, wait: 3}
    - {is: clock, wait: 3}
    - {is: clock, wait: 5}
    - {is: dialog, click: "button:text-is('Edit')", until: text=Edit running}
    - {is: typing, type: {"[name=userCount]": "5"}}
    - {is: close, press: Escape}
    - {is: page, click: "[role=tab]:has-text('Failures')"}
    - {is: clock, wait: 4}
    - {is: page, click: "[role=tab]:has-text('Exceptions')"}
    - {is: page, click: "[role=tab]:has-text('Download Data')"}
    - {is: page, click: "[role=tab]:has-text('Logs')"}
    - {is: dialog, click: "button:text-is('About')", until: text=contributors}
    - {is: close, press: Escape}
    - {click: "[role=tab]:has-text('Statistics')"}
    - {is: toggle, click: "button:text-is('Stop')", until: "button:text-is('New')", wait: 2}
notebook:
  viewport: [1024, 700]
  steps:
    - {go: "/tree?token=orchard-lamp-41", until: text=Avocet.txt, wait: 2}
    - {click: ".jp-DirListing-item:has-text('Avocet.txt') .jp-DirListing-checkboxWrapper"}
    - {is: dialog, press: Delete, until: .jp-Dialog}
    - {is: close, click: .jp-Dialog .jp-mod-reject}
    - {is: scroll, scroll: 200}
    - {is: scroll, scroll: 380}
    - {is: menu, click: ".lm-MenuBar-item:has-text('File')", until: .lm-Menu}
    - {is: close, press: Escape}
    - {is: menu, click: ".lm-MenuBar-item:has-text('Settings')", until: .lm-Menu}
    - {press: Escape}
    - {is: page, click: ".lm-TabBar-tab:has-text('Running')"}
    - {is: page, go: /edit/Heron.txt, until: .cm-content, wait: 2}
    - {is: typing, click: .cm-content, press: x}
    - {is: menu, click: ".lm-MenuBar-item:has-text('Edit')", until: .lm-Menu}
    - {is: close, press: Escape}
roundup:
  viewport: [1280, 600]
  steps:
    - {go: /bugs/}
    - {is: typing, type: {"[name=__login_name]": admin, "[name=__login_password]": wrong-one}}
    - {is: error, press: Enter, until: .error-message}
    - {type: {"[name=__login_name]": admin, "[name=__login_password]": orchard-lamp-41}, press: Enter, until: text=Logout}
    - {is: page, go: "/bugs/issue?@template=item"}
    - {is: typing, type: {"[name=title]": The gate sticks}}
    - {is: error, click: "[name=submit_button]", until: .error-message}
    - {is: page, go: "/bugs/issue?@template=search"}
    - {is: page, go: /bugs/user}
    - {is: page, go: "/bugs/user?@template=item"}
    - {is: page, go: /bugs/user1}
    - {is: message, type: {"[name=realname]": Warden}, click: "[name=submit_button]", until: .ok-message}
    - {is: page, go: "/bugs/keyword?@template=item"}
mkdocs:
  viewport: [420, 780]
  steps:
    - {go: /}
    - {is: scroll, scroll: 300}
    - {is: scroll, scroll: 560}
    - {is: page, go: /visiting/}
    - {is: page, go: /places/marsh/}
    - {is: menu, click: .navbar-toggler, until: .navbar-collapse.show}
    - {is: dialog, click: "[data-bs-target='#mkdocs_search_modal']", until: .modal.show}
    - {is: content, type: {"#mkdocs-search-query": heron}, press: End, until: article}
    - {is: page, go: /places/cliffs/}
    - {is: scroll, scroll: 450}
    - {is: scroll, scroll: -150}
