"""What changed between two summaries."""

import random

import pytest

from screentell import ScreenRequest, ScreentellError, Summary
from screentell.summaries.changes import compare
from tests.inputs import hierarchy, picture

CITIES = "Accra Bergen Cork Delhi Essen Fez Graz Hanoi Izmir Jaipur Kyoto Lima Mainz Nice Oslo Porto".split()  # noqa: SIM905
NAVIGATION = ["link:Home", "link:Orders", "link:Customers", "link:Reports", "link:Billing", "link:Help", "link:Log out"]
FORM = ["heading:New order", "field:Name", "field:Email", "checkbox:Gift wrap:unchecked", "button:Save"]


def screen(lines, title=None, *, kind="other", messages=(), ocr=False):
    """Each line is a text, or role:label:state. The title defaults to the first heading."""
    elements = []
    for row, line in enumerate(lines):
        role, label, *states = line.split(":") if line.partition(":")[0].islower() and ":" in line else ("text", line)
        elements.append({"role": role, "label": label, "states": states, "box": (0, 40 * row, 300, 40 * row + 30)})
    return Summary(
        summary="a phrase",
        confidence=0.9,
        alternatives=[],
        kind=kind,
        title=title or next((element["label"] for element in elements if element["role"] == "heading"), None),
        messages=[{"kind": kind, "text": text} for kind, text in messages],
        elements=elements,
        source={"format": None, "modalities": ["ocr" if ocr else "hierarchy"]},
        warnings=[],
        model={"version": "", "provider": ""},
        batch_size=1,
        timings_ms={},
    )


def swapped(lines, old, *new):
    index = lines.index(old)
    return [*lines[:index], *new, *lines[index + 1 :]]


def labels(elements):
    return [element.label for element in elements]


def is_quiet(changes):
    return changes.same_screen and not (changes.appeared or changes.disappeared or changes.changed or changes.messages)


def test_a_validation_error_is_said_first():
    lines = swapped(FORM, "field:Email", "field:Email:invalid", "Enter an email address.")
    messages = [("info", "Drafts are kept"), ("error", "Enter an email address.")]
    changes = compare(screen(FORM), screen(lines, messages=messages))
    assert changes.same_screen
    assert [message.kind for message in changes.messages] == ["error", "info"]
    assert changes.description == 'Error: "Enter an email address"; note: "Drafts are kept"; "Email" is now invalid.'
    assert (labels(changes.appeared), changes.disappeared) == (["Enter an email address."], [])
    assert (changes.changed[0].states, changes.changed[0].before.states) == (["invalid"], [])


def test_new_text_beside_an_invalid_field_is_said_though_it_was_not_taken_for_a_message():
    lines = ["Please try again", *swapped(FORM, "field:Email", "field:Email:invalid", "That one is taken.")]
    assert compare(screen(FORM), screen(lines, messages=[("error", lines[0])])).description == (
        'Error: "Please try again"; "Email" is now invalid; now showing "That one is taken".'
    )


def test_an_error_is_new_only_if_it_stands_more_often_than_before():
    once, twice = (screen(FORM, messages=[("error", "Required")] * count) for count in (1, 2))
    assert len(compare(once, twice).messages) == 1
    assert compare(once, once).messages == []
    assert compare(once, once).description == 'Still showing the error "Required".'


@pytest.mark.parametrize(
    ("old", "new", "description"),
    [
        ("checkbox:Gift wrap:unchecked", "checkbox:Gift wrap:checked:focused", '"Gift wrap" is now checked.'),
        ("button:Save", "button:Save:disabled", '"Save" is now disabled.'),
        ("button:Save", "button:Saved", '"Save" is now "Saved".'),
        ("field:Name", "field:Name:focused", 'The focus is on "Name".'),
        ("field:Name", "field:Name:filled", '"Name" is now filled.'),
    ],
)
def test_an_element_that_changes_neither_appears_nor_disappears(old, new, description):
    changes = compare(screen(FORM), screen(swapped(FORM, old, new)))
    assert (changes.same_screen, changes.appeared, changes.disappeared) == (True, [], [])
    assert (len(changes.changed), changes.description) == (1, description)


def table(cities, checked=()):
    states = {city: "checked" if city in checked else "unchecked" for city in cities}
    return ["heading:Cities", *(line for c in cities for line in (f"checkbox::{states[c]}", c, "button:Delete"))]


def test_repeated_controls_are_told_apart_by_their_rows():
    ticked = compare(screen(table(CITIES[:4], ["Accra"])), screen(table(CITIES[:4], ["Cork"])))
    assert [(element.box[1] // 40, element.states) for element in ticked.changed] == [
        (1, ["unchecked"]),
        (7, ["checked"]),
    ]
    deleted = compare(screen(table(CITIES[:4], ["Bergen"])), screen(table(["Accra", "Cork", "Delhi"])))
    assert (deleted.changed, deleted.appeared) == ([], [])
    assert sorted(labels(deleted.disappeared)) == ["", "Bergen", "Delete"]


def test_a_clock_is_no_change():
    assert is_quiet(compare(screen(["9:59 AM", *FORM]), screen(["10:00 AM", *FORM])))


def test_noise_from_ocr_and_a_caret_are_no_change():
    before = [
        "heading:Billing information",
        "Renews on the first day of each month",
        "field:Name",
        "Modern plan",
        "icon:Menu",
    ]
    after = ["heading:Bi1ling informaton", "Renews on the first", "day of each month.", "Name|", "|", "Modem plan"]
    assert is_quiet(compare(screen(before, ocr=True), screen(after, ocr=True)))


@pytest.mark.parametrize(
    ("old", "new"), [("Total 1,250.00", "Total 1,350.00"), ("Enable sync", "Disable sync"), ("On", "Off")]
)
def test_a_small_real_change_is_not_taken_for_noise(old, new):
    changes = compare(screen([*FORM, old], ocr=True), screen([*FORM, new], ocr=True))
    assert labels(changes.changed) == [new]


def test_between_a_tree_and_pixels_only_a_flip_counts_as_a_change_of_state():
    tree = screen(swapped(FORM, "field:Name", "field:Name:focused"))
    pixels = screen(swapped(FORM, "checkbox:Gift wrap:unchecked", "checkbox:Gift wrap:checked"), ocr=True)
    assert labels(compare(tree, pixels).changed) == ["Gift wrap"]


@pytest.mark.parametrize("rows", [1, 3, 6, 8])
@pytest.mark.parametrize("upwards", [False, True])
def test_a_scroll_under_a_fixed_title_is_the_same_screen(rows, upwards):
    screens = [screen(["heading:Cities", *CITIES[start : start + 8]]) for start in (0, rows)]
    changes = compare(*screens[:: -1 if upwards else 1])
    assert (changes.same_screen, changes.changed, len(changes.appeared)) == (True, [], rows)


def test_a_scroll_that_takes_the_title_away_is_the_same_screen():
    page = ["heading:Guide", *CITIES[:7], "heading:Further north", *CITIES[7:]]
    assert compare(screen(page[:8]), screen(page[5:13])).same_screen


def test_another_page_is_another_screen_however_much_navigation_they_share():
    orders, customers = (screen([*NAVIGATION, f"heading:{name}", "button:Export"]) for name in ("Orders", "Customers"))
    changes = compare(orders, customers)
    assert (changes.same_screen, changes.description) == (False, 'New screen: "Customers".')


def test_a_title_that_names_the_app_does_not_make_two_screens_one():
    assert not compare(screen(CITIES, "Atlas"), screen(FORM[1:], "Atlas")).same_screen
    adding, editing = (screen([*NAVIGATION[:3], f"heading:{verb} city"], "Atlas") for verb in ("Add", "Edit"))
    assert not compare(adding, editing).same_screen


def test_results_that_fill_an_empty_page_are_the_same_screen():
    search = ["heading:Find a city", "field:Search"]
    assert compare(screen(search), screen([*search, *CITIES])).same_screen


def test_a_count_in_the_title_or_another_choice_of_title_is_the_same_screen():
    assert compare(screen(["heading:Inbox (3)", *CITIES]), screen(["heading:Inbox (4)", *CITIES])).same_screen
    assert compare(screen(FORM), screen(["Please try again", *FORM], "Please try again")).same_screen


def test_a_dialog_is_another_screen():
    dialog = screen(["heading:Discard this order?", "button:Save", "button:Discard"], kind="dialog")
    assert compare(screen(FORM), dialog).description == 'New dialog: "Discard this order?".'
    closed = compare(dialog, screen(FORM))
    assert (closed.same_screen, closed.description) == (False, 'The dialog closed; now on "New order".')


def test_the_sentence_is_short_and_on_one_line_whatever_the_screen_says():
    lines = [f"Row {number}\n\x1b[2J\u202e {'long ' * 500}" for number in range(1000)]
    description = compare(screen(FORM), screen([*FORM, *lines])).description
    assert description.isprintable()
    assert len(description) < 250


def test_any_two_screens_are_accounted_for():
    chance = random.Random(1)
    pool = [*NAVIGATION, *FORM, *table(CITIES[:3], ["Cork"]), "button:", "icon:Menu", "12:30", " "]
    for _ in range(300):
        ocr = chance.random() < 0.5
        before, after = (screen(chance.choices(pool, k=chance.randrange(12)), ocr=ocr) for _ in range(2))
        changes = compare(before, after)
        assert is_quiet(compare(after, after))
        assert all(element in after.elements for element in changes.appeared)
        if not ocr:
            assert len(after.elements) - len(before.elements) == len(changes.appeared) - len(changes.disappeared)


def test_the_summarizer_compares_trees_and_pictures(summarizer):
    rows = ["Wi-Fi", "Bluetooth", "Mobile network"]
    trees = [ScreenRequest(hierarchy=hierarchy(rows=shown)) for shown in (rows, rows[:2])]
    assert summarizer.compare(*trees).description == 'No longer showing "Mobile network".'
    pictures = [ScreenRequest(picture(title)) for title in ("Network settings", "Battery")]
    assert summarizer.compare(*pictures).description == 'New screen: "Battery".'
    with pytest.raises(ScreentellError, match="earlier screen"):
        summarizer.compare(ScreenRequest(b"not a picture"), trees[0])


def with_elements(summary, *rows):
    """`summary` with more elements, each given as its role, label, left and top."""
    more = [{"role": role, "label": label, "box": (x, y, x + 120, y + 20)} for role, label, x, y in rows]
    return Summary(**summary.model_dump() | {"elements": [*summary.model_dump()["elements"], *more]})


CHOICES = [("link", label, 100, 65 + 24 * row) for row, label in enumerate(["Rename", "Archive", "Share"])]


@pytest.mark.parametrize("ocr", [False, True])
def test_a_drop_down_that_no_role_marks_is_a_menu(ocr):
    page = screen(["heading:Cities", "button:Actions", *CITIES], ocr=ocr)
    opened = with_elements(page, *CHOICES)
    changes = compare(page, opened)
    assert (changes.same_screen, changes.description) == (False, 'New menu: "Rename", "Archive" and "Share".')
    assert compare(opened, page).description == "The menu closed."


def test_a_menu_is_told_by_its_button_where_there_are_no_boxes():
    closed = screen(["heading:Cities", "button:Actions", *CITIES])
    opened = screen(["heading:Cities", "button:Actions:expanded", "link:Rename", *CITIES])
    for element in (*closed.elements, *opened.elements):
        element.box = None
    assert compare(closed, opened).description == 'New menu: "Rename".'


def test_a_section_that_unfolds_and_pushes_the_rest_down_is_no_menu():
    unfolded = ["heading:Cities", "button:More:expanded", "link:Rename", "link:Archive", *CITIES]
    assert compare(screen(["heading:Cities", "button:More", *CITIES]), screen(unfolded)).same_screen


def test_new_errors_under_one_another_are_no_menu():
    errors = [("error", label) for _, label, *_ in CHOICES]
    assert compare(screen(FORM), with_elements(screen(FORM, messages=errors), *CHOICES)).same_screen


def test_a_sorted_list_is_said_to_be_in_another_order():
    changes = compare(*(screen(["heading:Cities", *cities]) for cities in (CITIES, CITIES[::-1])))
    assert (changes.same_screen, changes.description) == (True, "The order has changed.")


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [("Spring", "Autumn", False), ("Order 12", "Order 13", False), ("16 rows", "9 rows that match", True)],
)
def test_the_first_heading_tells_pages_apart_that_are_otherwise_alike(old, new, same):
    assert compare(*(screen([f"heading:{name}", *CITIES]) for name in (old, new))).same_screen == same


def test_figures_that_tick_leave_it_the_same_screen():
    first, second = (screen([f"{city}: {len(city) * tick} ms" for city in CITIES]) for tick in (3, 4))
    assert compare(first, second).same_screen


def test_a_refused_form_that_comes_back_at_its_top_is_the_same_screen():
    scrolled = screen(["field:Email", "field:Town", "field:Country", "button:Save"], ocr=True)
    refused = screen([*NAVIGATION, *FORM[:3]], messages=[("error", "Enter a name.")], ocr=True)
    assert compare(scrolled, refused).same_screen


def test_from_pixels_a_state_or_caption_that_is_only_read_differently_is_no_change():
    before = screen(["heading:Plants", "tab:List:selected", "field:Name *", "Name *"], ocr=True)
    assert is_quiet(compare(before, screen(["heading:Plants", "tab:List", "field:Name"], ocr=True)))
    rows = [f"checkbox:{city}:unchecked" for city in CITIES]
    scrolled = swapped(rows, rows[4], "checkbox:Essen:checked")[2:10]
    assert compare(screen(rows[:8], ocr=True), screen(scrolled, ocr=True)).changed == []
