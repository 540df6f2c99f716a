"""One small sign-in screen, written out in every format, and pictures to go with it."""

import io
import json
from xml.sax.saxutils import quoteattr

from PIL import Image, ImageDraw, ImageFont

SECRET = "zebra-Tundra7"
PHONE = (1080, 1920)
# Kind, label, box.
SIGN_IN = [
    ("text", "Sign in", (60, 120, 500, 220)),
    ("field", "Username", (60, 400, 1020, 520)),
    ("field", "Password", (60, 600, 1020, 720)),
    ("text", "Forgot your password?", (60, 800, 800, 880)),
    ("button", "Log in", (60, 1000, 1020, 1120)),
]
SETTINGS = [
    ("text", label, (60, 120 + 200 * row, 1000, 220 + 200 * row))
    for row, label in enumerate(
        ["Settings", "Notifications", "Dark theme", "Language and region", "Backup and restore"]
    )
]
_ANDROID = {"text": "TextView", "field": "EditText", "button": "Button", "web": "WebView", "image": "ImageButton"}
_IOS = {"text": "StaticText", "field": "TextField", "button": "Button"}
_WEB = {"text": "paragraph", "field": "textbox", "button": "button"}


def tag(name_, attributes, inner=""):
    return f"<{name_} {' '.join(f'{k}={quoteattr(str(v))}' for k, v in attributes.items())}>{inner}</{name_}>"


def bounds(box):
    return "[{},{}][{},{}]".format(*box)


def frame(box):
    return {"x": box[0], "y": box[1], "width": box[2] - box[0], "height": box[3] - box[1]}


def view(kind, label, box, value=SECRET):
    texts = {"text": value, "content-desc": label} if kind == "field" else {"text": label}
    return texts | {"class": f"android.widget.{_ANDROID[kind]}", "bounds": bounds(box)}


def views(items, value=SECRET):
    return "".join(tag("node", view(*item, value)) for item in items)


def group(inner, box=(0, 0, *PHONE), **attributes):
    return tag("node", {"class": "android.widget.FrameLayout", "bounds": bounds(box)} | attributes, inner)


def hierarchy(inner):
    return f"<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation=\"0\">{inner}</hierarchy>"


def uiautomator(items, value=SECRET, root=(0, 0, *PHONE)):
    return hierarchy(group(views(items, value), root))


def appium_android(items, value=SECRET):
    inner = "".join(tag(view(*item)["class"], view(*item, value)) for item in items)
    root = tag("android.widget.FrameLayout", {"bounds": bounds((0, 0, *PHONE))}, inner)
    return tag("hierarchy", {"width": PHONE[0], "height": PHONE[1]}, root)


def droidbot(items, value=SECRET):
    rows = [{"class": "android.widget.FrameLayout", "bounds": [[0, 0], PHONE], "parent": -1}]
    rows[0]["children"] = list(range(1, len(items) + 1))
    for kind, label, box in items:
        row = view(kind, label, box, value)
        rows.append(row | {"content_description": row.get("content-desc"), "bounds": [box[:2], box[2:]], "parent": 0})
    return json.dumps({"views": [row | {"temp_id": index} for index, row in enumerate(rows)]}, indent=1)


def rico(items, value=SECRET):
    children = [None]
    for kind, label, box in items:
        row = view(kind, label, box, value)
        custom = {"class": "com.example.Fancy", "ancestors": [row["class"]], "visible-to-user": True}
        children.append(row | custom | {"content-desc": [row.get("content-desc")], "bounds": [v * 4 / 3 for v in box]})
    root = {"class": "DecorView", "bounds": [0, 0, 1440, 2560], "children": children}
    return json.dumps({"activity_name": "com.example/.Main", "activity": {"root": root}})


def maestro(items, value=SECRET):
    rows = [view(*item, value) for item in items]
    children = [{"attributes": row | {"accessibilityText": row.pop("content-desc", "")}} for row in rows]
    window = {"attributes": {"bounds": bounds((0, 0, *PHONE))}, "children": children}
    return json.dumps({"attributes": {"bounds": "[0,0][0,0]"}, "children": [window]})


def points(box):
    return frame([edge / 3 for edge in box])


def appium_ios(items, value=SECRET):
    inner = "".join(
        tag(f"XCUIElementType{_IOS[kind]}", {"label": label, "value": value if kind == "field" else ""} | points(box))
        for kind, label, box in items
    )
    # Containers repeat what is in them, and are often flagged invisible.
    everything = {"label": " ".join([*(item[1] for item in items), value]), "visible": "false"}
    other = tag("XCUIElementTypeOther", everything | points((0, 0, *PHONE)), inner)
    return f"<AppiumAUT>{tag('XCUIElementTypeApplication', points((0, 0, *PHONE)), other)}</AppiumAUT>"


def wda(items, value=SECRET):
    children = [
        {"type": _IOS[kind], "label": label, "value": value if kind == "field" else None, "rect": points(box)}
        for kind, label, box in items
    ]
    root = {"type": "Application", "isVisible": "1", "frame": "{{0, 0}, {360, 640}}", "children": children}
    return json.dumps({"value": root, "sessionId": None})


def idb(items, value=SECRET):
    rows = [
        {"type": _IOS[kind], "AXLabel": label, "AXValue": value if kind == "field" else None, "frame": points(box)}
        for kind, label, box in items
    ]
    return json.dumps([{"type": "Application", "AXLabel": " ", "frame": points((0, 0, *PHONE))}, *rows])


def devtools(items, value=SECRET):
    def node(id_, role, name, children=(), **extra):
        return {"nodeId": id_, "role": {"value": role}, "name": {"value": name}, "childIds": list(children)} | extra

    nodes = [node("root", "RootWebArea", "", map(str, range(len(items))))]
    for index, (kind, label, _) in enumerate(items):
        extra = {"value": {"value": value}} if kind == "field" else {}
        nodes.append(node(str(index), _WEB[kind], "" if kind == "text" else label, [f"{index}t"], **extra))
        nodes.append(node(f"{index}t", "StaticText", value if kind == "field" else label))
    return json.dumps({"nodes": nodes})


def playwright_aria(items, value=SECRET):
    lines = {"text": "- paragraph: {0}", "field": "- textbox {0} [ref=e1]: {1}", "button": "- button {0} [ref=e2]"}
    quoted = [(kind, json.dumps(label, ensure_ascii=False)) for kind, label, _ in items]
    return "".join(lines[kind].format(label, json.dumps(value, ensure_ascii=False)) + "\n" for kind, label in quoted)


def atspi(items, value=SECRET):
    def place(box):
        size = f"({box[2] - box[0]}, {box[3] - box[1]})"
        return {"st:showing": "true", "cp:screencoord": f"({box[0]}, {box[1]})", "cp:size": size}

    roles = {"text": "label", "field": "entry", "button": "push-button"}
    content = quoteattr(value)[1:-1]
    inner = "".join(tag(roles[k], {"name": label} | place(box), content * (k == "field")) for k, label, box in items)
    application = tag("application", {"name": "demo"}, tag("frame", place((0, 0, *PHONE)), inner))
    return tag("desktop-frame", {"xmlns:st": "urn:state", "xmlns:cp": "urn:component"}, application)


def winappdriver(items, value=SECRET):
    roles = {"text": "Text", "field": "Edit", "button": "Button"}
    inner = "".join(
        tag(
            roles[kind],
            {"Name": label, "IsOffscreen": "False"} | frame(box),
            tag("Text", {"Name": value}) * (kind == "field"),
        )
        for kind, label, box in items
    )
    window = tag("Window", {"Name": "", "IsOffscreen": "False"} | frame((0, 0, *PHONE)), inner)
    return f'<?xml version="1.0" encoding="utf-16"?>{window}'


def macos_ax(items, value=SECRET):
    roles = {"text": "AXStaticText", "field": "AXTextField", "button": "AXButton"}
    children = [
        {"role": roles[kind], "name": None if kind == "text" else label, "value": value if kind == "field" else label}
        | {"position": f"{box[0]}.00;{box[1]}.00", "size": f"{box[2] - box[0]};{box[3] - box[1]}"}
        for kind, label, box in items
    ]
    return json.dumps({"role": "AXWindow", "position": "200.00;38.00", "size": "1080;1920", "children": children})


def screentell(items, value=SECRET):
    elements = [{"role": k, "label": label, "box": box, "value": value * (k == "field")} for k, label, box in items]
    return json.dumps({"version": 1, "width": PHONE[0], "height": PHONE[1], "elements": elements})


FORMATS = {
    write.__name__: write
    for write in (
        *(uiautomator, appium_android, droidbot, rico, maestro, appium_ios, wda, idb),
        *(devtools, playwright_aria, atspi, winappdriver, macos_ax, screentell),
    )
}


def draw(items, value=SECRET, size=PHONE, image=None, font_size=56):
    image = image or Image.new("RGB", size, "white")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(font_size)
    for kind, label, box in items:
        if kind != "text":
            pen.rectangle(box, outline="grey", width=2)
        pen.text((box[0] + 12, (box[1] + box[3]) / 2), value if kind == "field" else label, "black", font, "lm")
    return image


def encoded(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()
