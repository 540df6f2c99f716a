<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>
<hierarchy rotation="0">
<node class="android.widget.FrameLayout" text="" resource-id="android:id/content" bounds="[0,63][1080,2400]">
<node class="android.view.ViewGroup" text="" resource-id="org.example:id/toolbar" bounds="[0,63][1080,210]">
<node class="android.widget.ImageButton" text="" resource-id="" content-desc="Navigate up" bounds="[0,63][147,210]" />
<node class="android.widget.TextView" text="Trips" resource-id="" bounds="[189,101][420,172]" />
</node>
<node class="androidx.recyclerview.widget.RecyclerView" text="" resource-id="org.example:id/trips" bounds="[0,210][1080,2400]">
<node class="android.widget.TextView" text="Bergen" resource-id="org.example:id/name" bounds="[42,252][1038,330]" />
<node class="android.widget.TextView" text="Cork" resource-id="org.example:id/name" bounds="[42,402][1038,480]" />
</node>
</node>
</hierarchy>
