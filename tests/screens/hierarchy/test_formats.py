import json
import time
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from screentell import Options, ScreentellError
from screentell.screens.hierarchy import dump
from screentell.screens.hierarchy.tree import UnreadableError
from screentell.screens.hierarchy.visibility import visible
from tests.screens import samples
from tests.screens.samples import FORMATS, SECRET, SETTINGS, SIGN_IN, draw

every_format = pytest.mark.parametrize("name", FORMATS)
seeded = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def seen(text, options=None):
    data = text.encode(errors="surrogatepass") if isinstance(text, str) else text
    tree = dump.read(data, options or Options())
    return tree.format, tree.repaired, [(e.role, e.label, e.box) for e in visible(tree).elements]


@every_format
def test_each_format_gives_the_same_screen(summarize, name):
    answer = summarize(FORMATS[name](SIGN_IN))
    assert answer.source.format == name
    assert answer.title == "Sign in"
    assert [(e.role, e.label) for e in answer.elements] == [(kind, label) for kind, label, _ in SIGN_IN]
    assert "login" in answer.summary or "sign" in answer.summary
    assert SECRET not in answer.model_dump_json()


SAVED = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: (text.replace("><", ">\n<") + "\n").replace("\n", "\r\n").encode(),
    "PowerShell": lambda text: (text + "\n").replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-le"),
    "trailing line": lambda text: f"{text}UI hierchary dumped to: /dev/tty\n".encode(),
    "leading line": lambda text: f"UI hierchary dumped to: /dev/tty\n{text}".encode(),
    "prompt": lambda text: f"\n\n{text}\nPS C:\\work> ".encode(),
    "Java trace first": lambda text: f"java.io.IOException\n\tat Dumper.<init>(Dumper.java:9)\n{text}".encode(),
    "log lines first": lambda text: f'{{"level": "warn", "error": "slow"}}\n[{{...}}]\n{{}}\n{text}'.encode(),
    "terminal colors": lambda text: f"\x1b[1;32m{text}\x1b[0m".encode(),
    "twice": lambda text: (text * (1 if text.startswith("-") else 2)).encode(),
    "WebDriver reply": lambda text: json.dumps({"value": text, "sessionId": "1"}).encode(),
}


@every_format
@pytest.mark.parametrize("way", SAVED)
def test_a_dump_as_really_saved_reads_like_the_clean_one(name, way):
    text = FORMATS[name]([*SIGN_IN, ("text", "Café 設定 😀", (60, 1300, 900, 1400))])
    assert seen(SAVED[way](text)) == seen(text)
    assert seen(text)[2][-1][1] == "Café 設定 😀"


def test_xml_is_read_in_the_character_set_that_it_declares():
    text = samples.uiautomator([("text", "Café", (0, 0, 900, 90))]).replace("UTF-8", "ISO-8859-1")
    assert seen(text.encode("latin-1"))[2][0][1] == seen(text.encode())[2][0][1] == "Café"


@every_format
def test_another_character_set_is_refused_by_name(name):
    text = FORMATS[name](SIGN_IN).replace("Log in", "Café")
    with pytest.raises(UnreadableError, match="not UTF-8 or UTF-16"):
        seen(text.encode("cp1252"))


def test_a_pasted_snapshot_may_have_tabs_and_hard_spaces():
    text = '- main:\n  - text: Hello\n  - button "Go"\n'
    assert seen(text.replace("  ", "\t").replace(": ", ":\xa0")) == seen(text)


def test_playwright_mcp_reply_is_read_whole(read):
    snapshot = samples.playwright_aria(SIGN_IN)
    reply = (
        f"### Page state\n- Page URL: http://localhost/\n- Page Title: Shop\n- Page Snapshot:\n```yaml\n{snapshot}```\n"
    )
    screen = read(reply)
    assert [e.label for e in screen.elements] == [label for _, label, _ in SIGN_IN]
    assert (screen.names, screen.title) == (["Shop"], "Sign in")


@pytest.mark.parametrize("damage", ["a < b", "&#55357;&#56832;", "\ud83d", "\x01", "Tom & Jerry"])
def test_broken_markup_loses_only_the_broken_part(damage):
    _, _, elements = seen(samples.appium_ios(SIGN_IN).replace("Forgot your", f"Forgot {damage} your"))
    assert [label.split()[0] for _, label, _ in elements] == ["Sign", "Username", "Password", "Forgot", "Log"]


def test_a_cut_off_tree_is_used_with_a_warning(read):
    text = samples.uiautomator(SIGN_IN)
    screen = read(text[: text.index("Log in")])
    assert [notice.code for notice in screen.warnings] == ["hierarchy_repaired"]
    assert screen.title == "Sign in"


NO_TREE = {
    "ERROR: null root node returned by UiTestAutomationBridge.": "hierarchy_error",
    "UI hierchary dumped to: /sdcard/window_dump.xml": "hierarchy_error",
    "java.lang.IllegalArgumentException: Illegal character (d83d)\n at Dumper.<init>(Dumper.java)": "hierarchy_error",
    '{"value": {"error": "unknown error", "message": "Illegal character"}}': "hierarchy_error",
    'Row: 0 result={"status":"success","result":"[]"}': "hierarchy_empty",
    '<hierarchy><node class="android.view.View" bounds="[0,0][0,0]"/></hierarchy>': "hierarchy_empty",
    '[{"AXLabel": null, "frame": {"x": 0, "y": 0, "width": 0, "height": 0}}]': "hierarchy_empty",
    " \n": "hierarchy_empty",
}


@pytest.mark.parametrize(("text", "code"), [*NO_TREE.items(), ("<html><p>Hello</p></html>", "hierarchy_unknown")])
def test_with_no_tree_the_picture_answers(read, text, code):
    screen = read(text, draw(SETTINGS))
    assert [notice.code for notice in screen.warnings] == [code]
    assert screen.source.modalities == ["screenshot", "ocr"]
    assert [element.label for element in screen.elements] == [label for _, label, _ in SETTINGS]


@pytest.mark.parametrize("text", NO_TREE)
def test_with_no_tree_and_no_picture_nothing_is_invented(summarize, text):
    answer = summarize(text, app_name="Music Player")
    assert (answer.summary, answer.confidence, answer.alternatives) == ("nothing readable on the screen", 0, [])


@pytest.mark.parametrize(("text", "cause"), [("hello", "no known format"), ('{"views": [{"a"', "cut off at line 1")])
def test_an_unknown_dump_alone_is_refused_by_name(summarize, text, cause):
    with pytest.raises(ScreentellError, match=cause) as caught:
        summarize(text)
    assert caught.value.code == "invalid_hierarchy"


def test_cycles_end():
    document = json.loads(samples.droidbot(SIGN_IN))
    document["views"][1]["children"] = [0, 1, 2]
    assert len(seen(json.dumps(document))[2]) == len(SIGN_IN)
    document = json.loads(samples.devtools(SIGN_IN))
    document["nodes"][1]["childIds"] += ["root", "0"]
    assert len(seen(json.dumps(document))[2]) == len(SIGN_IN)


BOMBS = {
    "entities": (
        '<!DOCTYPE a [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><hierarchy><node text="&b;"/></hierarchy>',
        "entities",
    ),
    "XML nodes": ("<hierarchy>" + "<a/>" * 3_000_000, "100,000 nodes"),
    "JSON nodes": ('{"elements": [' + "{}," * 3_000_000 + "{}]}", "100,000 nodes"),
    "XML depth": ("<hierarchy>" + "<node>" * 5000, "depth"),
    "JSON depth": ('{"elements": [' + '{"children": [' * 50_000, "depth"),
    "YAML depth": ("".join(f"{'  ' * depth}- list:\n" for depth in range(2000)), "depth"),
    "lines": ("uid=1_0 button\n" * 100_001, "100,000 nodes"),
    "indents": ("".join(f"{' ' * depth}- LabelText\n" for depth in range(2000)), "depth"),
    "bytes": (" " * (16 * 2**20 + 1), "larger than"),
}


@pytest.mark.parametrize("name", BOMBS)
def test_past_a_limit_is_refused_even_beside_a_good_picture(summarize, name):
    text, cause = BOMBS[name]
    with pytest.raises(ScreentellError, match=cause):
        summarize(text, draw(SETTINGS))


def test_yaml_aliases_are_not_expanded():
    levels = "".join(f"- list: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(30))
    assert [label for _, label, _ in seen(f"- list: &a0\n  - text: Hello\n{levels}")[2]] == ["Hello"]


@every_format
def test_time_grows_with_the_node_count_and_no_faster(name):
    def seconds(count):
        rows = [
            ("field" if row % 4 else "text", f"Row {row}", (0, row % 1800, 900, row % 1800 + 60))
            for row in range(count)
        ]
        text, times = FORMATS[name](rows), []
        for _ in range(2):
            start = time.process_time()
            seen(text)
            times.append(time.process_time() - start)
        return min(times)

    assert seconds(5000) < 30 * seconds(500)


@seeded
@given(
    st.sampled_from(sorted(FORMATS)), st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=12)
)
def test_any_label_comes_through_intact(name, label):
    label = unicodedata.normalize("NFC", f"x{label}x").replace("@", "").replace("\ufffc", "").replace("\ufffd", "")
    assert [found for _, found, _ in seen(FORMATS[name]([("button", label, (0, 0, 900, 90))]))[2]] == [label]


@seeded
@given(st.sampled_from(sorted(FORMATS)), st.floats(0, 1), st.integers(0, 40), st.binary(max_size=8))
def test_damage_anywhere_is_survived_or_named(name, where, removed, added):
    data = FORMATS[name](SIGN_IN).encode()
    at = int(where * len(data))
    try:
        _, _, elements = seen(data[:at] + added + data[at + removed :])
    except UnreadableError as error:
        assert SECRET not in error.message
    else:
        assert len(elements) <= 2 * len(SIGN_IN)


JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["x", "value", "children"]), inner),
    max_leaves=6,
)


@seeded
@given(st.sampled_from([name for name, write in FORMATS.items() if write(SIGN_IN)[0] in "[{"]), JSON, st.randoms())
def test_a_value_of_the_wrong_type_is_survived(name, junk, rng):
    parent = document = json.loads(FORMATS[name](SIGN_IN))
    while True:
        key = rng.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        if not (isinstance(parent[key], dict | list) and parent[key]) or rng.random() < 0.15:
            break
        parent = parent[key]
    parent[key] = junk
    try:
        assert len(seen(json.dumps(document))[2]) <= 2 * len(SIGN_IN)
    except UnreadableError as error:
        assert error.code == "hierarchy_unknown"


def test_a_document_inside_a_dialog_is_no_frame(read):
    """Bootstrap's dialogs have one, and their boxes count from the viewport as any others do."""
    snapshot = """- heading "Orders" [box=20,20,960,30]
- dialog [box=0,0,1000,420]:
  - document [box=310,28,380,364]:
    - button "Delete" [box=508,255,157,40]
"""
    assert [(element.label, element.box) for element in read(snapshot).elements] == [("Delete", (508, 255, 665, 295))]
