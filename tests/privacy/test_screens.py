import time
import timeit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from screentell.privacy.screens import withhold
from screentell.screens import reader
from screentell.screens.screen import Element, Role
from screentell.summaries.highlights import features
from tests.screens import samples
from tests.screens.samples import FORMATS, PHONE, SECRET, SIGN_IN, draw, uiautomator


def said(screen):
    return " ".join([screen.title or "", screen.app_name, *(element.label for element in screen.elements)]).lower()


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(sorted(FORMATS)), st.text("bcdfgxzQZ0123456789 <>&:#-é設", min_size=1, max_size=600))
def test_what_a_field_holds_changes_nothing(read, name, value):
    assert said(read(FORMATS[name](SIGN_IN, value))) == said(read(FORMATS[name](SIGN_IN, "")))


@pytest.mark.parametrize("name", FORMATS)
def test_a_value_repeated_elsewhere_is_struck_out(read, name):
    screen = read(FORMATS[name]([*SIGN_IN, ("text", f"Results for {SECRET.upper()}!", (60, 1300, 1000, 1400))]))
    assert screen.elements[-1].label == "Results for •••!"


def test_a_long_value_is_struck_out_wherever_a_label_is_cut(read):
    phrase = " ".join(f"walnut{n}" for n in range(200))
    assert "walnut" not in said(
        read(uiautomator([*SIGN_IN, ("text", f"Draft: {phrase}", (0, 1300, 900, 1400))], phrase))
    )


@pytest.mark.parametrize(
    "tree",
    [
        '- heading "Pay"\n- row "Code 42":\n  - cell "42":\n    - textbox "Code": "42"',
        '- heading "Pay"\n- textbox "Code":\n  - /placeholder: Digits\n  - text: "42"',
        '- heading "Pay"\n- combobox "Code": "42"',
        '<XCUIElementTypeSecureTextField label="hunter42" x="0" y="0" width="300" height="40"/>',
        '{"attributes": {"value": "42", "text": "42", "accessibilityText": "Code", "bounds": "[0,0][90,90]"}}',
        '<node class="com.example.PinView" password="true" text="42" bounds="[0,0][90,90]"/>',
    ],
)
def test_values_in_odd_places_stay_out(read, tree):
    screen = read(tree)
    assert screen.elements
    assert "42" not in said(screen)


@pytest.mark.parametrize("name", ["uiautomator", "appium_ios", "playwright_aria"])
def test_ocr_stays_out_of_fields(read, name):
    extra = [("text", f"Important notice {n}", (60, 1200 + 120 * n, 1000, 1300 + 120 * n)) for n in range(4)]
    # Where the tree has boxes, it need not even know the value.
    known = SECRET if name == "playwright_aria" else "•••••"
    screen = read(FORMATS[name](SIGN_IN, known), draw(SIGN_IN + extra))
    assert "ocr" in screen.source.modalities
    assert "important notice" in said(screen)
    assert "zebra" not in said(screen)


def test_ocr_stays_out_of_fields_when_the_tree_has_nothing_else(read):
    screen = read(uiautomator([("field", "", SIGN_IN[1][2]), ("field", "", SIGN_IN[2][2])], ""), draw(SIGN_IN))
    assert "forgot" in said(screen)
    assert "zebra" not in said(screen)


def test_without_a_tree_private_looking_text_is_masked(read):
    lines = ["Your account", "ada@example.org", "+1 (555) 010-9876", "4111 1111 1111 1111", "Password", SECRET]
    screen = read(
        None, draw([("text", line, (60, 150 * n + 150, PHONE[0], 150 * n + 250)) for n, line in enumerate(lines)])
    )
    # Each may be masked, or be left out as a field's value.
    labels = [element.label for element in screen.elements if element.label]
    assert [label for label in labels if label != "•••"] == ["Your account", "Password"]
    assert "•••" in labels


def told(*items, **values):
    """Each item is a text, or a role and a text with or without a box."""
    parts = [("text", item) if isinstance(item, str) else item for item in items]
    elements = [Element(Role(role), *rest) for role, *rest in parts]
    withhold(elements, **values)
    return [element.label for element in elements]


@pytest.mark.parametrize(
    ("values", "items", "labels"),
    [
        (list("739105"), [("field", "Digits 3 9 1 0 5"), ("heading", "Step 1 of 3")], ["Digits •••", "Step 1 of 3"]),
        (["28", "02", "1987"], [("heading", "Born 28/02/1987")], ["Born •••"]),
        (["42"], ["Age: 42", "Version 1.42", "Save 420"], ["Age: •••", "Version 1.42", "Save 420"]),
        (["90417733"], ["9041", "7733", "Next"], ["•••", "•••", "Next"]),
        (
            ["Dear Kim,\nI am leaving in May.\nLove"],
            ["Dear Kim,", "I am leaving in May.", "Love"],
            ["•••", "•••", "•••"],
        ),
        (["meet me at gate b7x92 tonight"], [("button", "Copy b7x92")], ["Copy •••"]),
        (["Paris"], [("heading", "Hotels in Paris"), ("link", "Paris - Maps")], ["Hotels in •••", "••• - Maps"]),
        (["北京"], ["北京的天气"], ["•••的天气"]),
        (["marmalade77"], ["rnarmalade77"], ["•••"]),
    ],
)
def test_values_are_struck_however_short_or_split(values, items, labels):
    assert told(*items, stated=values) == labels


@pytest.mark.parametrize("value", ["Bluetooth", "bluetooth", "Pair", "Pair device", "in", "2", "sign in"])
def test_a_heading_or_button_that_happens_to_match_stays(value):
    items = [("heading", "Bluetooth"), ("button", "Pair device"), ("heading", "Please sign in"), ("tab", "Page 2")]
    assert told(*items, stated=[value]) == [label for _, label in items]


def test_the_names_of_pages_and_windows_are_masked():
    assert withhold([], ["gout cure - Search", "Inbox (kim@example.org)"], stated=["gout cure"]) == [
        "••• - Search",
        "Inbox (•••)",
    ]


def test_a_false_value_from_pixels_erases_nothing_that_the_program_says():
    box = (0, 0, 90, 20)
    items = [("heading", "Order 55-1203 was sent", box), ("text", "Billing", box), ("alert", "That did not work", box)]
    items += [("field", "Billing address", box), ("text", "Billing failed", box)]
    seen = ["Order 55-1203 was sent", "Billing", "That did not work"]
    assert told(*items, seen=seen) == [label for _, label, _ in items]


def test_a_value_from_pixels_is_struck_where_it_is_plainly_repeated():
    items = [("heading", "No results for “gout”", (0, 0, 90, 20)), "my spare key is under the mat", "hello"]
    seen = ["gout", "my spare kev is under the mat", "hello"]
    assert told(*items, seen=seen) == ["No results for “•••”", "•••", "•••"]


LABELS = ["Password", "Passwort", "Mot de passe *", "Contrasena:", "Senha", "Wachtwoord", "Hasło", "Şifre", "Пароль"]
LABELS += ["密码", "パスワード", "비밀번호", "Lösenord", "Codice di sicurezza", "Your API key"]


@pytest.mark.parametrize("label", LABELS)
@pytest.mark.parametrize("box", [(200, 100, 290, 120), (28, 135, 120, 155)], ids=["beside", "under"])
@pytest.mark.parametrize("token", ["daffodil", "Daffodil", "771 204"])
def test_a_lone_token_by_a_secret_label_is_withheld(label, box, token):
    items = [("text", label, (20, 100, 140, 120)), ("text", "Forgot it?", (400, 100, 480, 120)), ("text", token, box)]
    assert told(*items) == [label, "Forgot it?", "•••"]


@pytest.mark.parametrize(
    ("label", "role", "text"),
    [
        ("Password", "text", "Notifications"),
        ("Password", "text", "At least 8 characters"),
        ("Password", "button", "anmelden"),
        ("Postal code", "text", "75011"),
        ("Code", "text", "503"),
        ("Shipping", "text", "express"),
        ("Forgot password?", "text", "register"),
    ],
)
def test_other_text_under_a_label_stays(label, role, text):
    assert told(("text", label, (20, 100, 140, 120)), (role, text, (20, 145, 140, 165))) == [label, text]


def test_secrets_are_known_across_neighboring_elements():
    assert told("Saved", "5555", "5555", "5555", "4444", "Remove") == ["Saved", *["•••"] * 4, "Remove"]
    assert told("Your code", *"402917", "Resend") == ["Your code", *["•••"] * 6, "Resend"]
    words = [
        "legal",
        "winner",
        "thank",
        "year",
        "wave",
        "sausage",
        "worth",
        "useful",
        "legal",
        "winner",
        "thank",
        "yellow",
    ]
    numbered = [f"{number}. {word}" for number, word in enumerate(words, 1)]
    assert told("Secret recovery phrase", *numbered, "Copy") == [
        "Secret recovery phrase",
        *(f"{number}. •••" for number in range(1, 13)),
        "Copy",
    ]
    assert told(" ".join(words[:7]), "Inbox", " ".join(words[7:])) == ["•••", "Inbox", "•••"]
    rows = ["Invoices", "Select all", "Receipts", "Select all", "empty"] * 6
    assert told(*rows) == rows
    table = ["2021", "2022", "2023", "2024", "4100", "3200", "1500", "2900"]
    assert told(*table) == table


@pytest.mark.parametrize(
    "filler", ["1", "1 ", "4111 ", "a:", "a@", "code 1234 ", "abandon ", "AB12", "-", "pin=", "+1 ("]
)
def test_time_grows_no_faster_than_the_screen(filler):
    def seconds(count):
        lines, values = [filler * (400 // len(filler))] * count, [filler * 50] * count
        return min(timeit.repeat(lambda: told(*lines, stated=values), timer=time.process_time, number=1, repeat=2))

    assert seconds(20) < 30 * max(seconds(2), 0.001)


def test_a_secret_that_was_taken_for_its_field_s_hint_is_withheld():
    label, field = ("text", "Passwort", (20, 100, 110, 130)), (24, 140, 400, 184)
    assert told(label, ("field", "Meadowlark", field)) == ["Passwort", "•••"]
    assert told(label, ("field", "Spitzname", (24, 240, 400, 284))) == ["Passwort", "Spitzname"]


def test_a_fault_of_ours_logs_no_text_and_fails_alone(summarizer, monkeypatch, caplog):
    def items_of(screen):
        raise KeyError(screen.elements[0].label)

    monkeypatch.setattr(features, "items_of", items_of)
    (error,) = summarizer.summarize_batch([reader.ScreenRequest(None, samples.idb(SIGN_IN).encode())])
    assert error.code == "internal"
    assert "KeyError" in caplog.text
    assert "Sign in" not in caplog.text + error.message


def test_labels_cannot_steer_a_terminal(read):
    screen = read(samples.screentell([("text", "Hi\x1b[2J\u202e there\n\ud83d", (0, 0, 900, 90))]))
    assert [element.label for element in screen.elements] == ["Hi [2J there"]


@pytest.mark.parametrize("lead", ["", "Teie sõnad: "])
def test_the_rest_of_a_recovery_phrase_goes_with_the_lines_that_were_seen_in_a_field(lead):
    labels = ["Your words", f"{lead}cabin hover orbit salad wagon", "Save and close"]
    elements = [Element(Role.TEXT, label) for label in labels]
    withhold(elements, seen=["mango pilot rubber tunnel velvet", "zebra ladder"])
    assert [element.label for element in elements] == ["Your words", f"{lead}•••", "Save and close"]


def test_a_heading_about_an_order_does_not_excuse_the_code_in_the_sentence_under_it():
    elements = [Element(Role.HEADING, "Confirm your order"), Element(Role.TEXT, "731902 is your security code")]
    withhold(elements)
    assert elements[1].label == "••• is your security code"
