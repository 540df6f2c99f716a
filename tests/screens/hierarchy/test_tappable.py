"""The controls that phone apps build out of plain views."""

from tests.screens.hierarchy.test_agent_tools import described, look
from tests.screens.hierarchy.test_elements import row, view
from tests.screens.samples import group, hierarchy


def told(views):
    return described(look(hierarchy(group(views)))[1].elements)


def tappable(number, inner, box=None, **attributes):
    return view("LinearLayout", number, inner, box, **{"clickable": "true"} | attributes)


def test_a_short_text_that_takes_a_tap_is_a_button_but_a_card_is_not():
    halves = view("TextView", 2, box=row(2, 0, 500), text="Emma") + view("TextView", 2, box=row(2, 500), text="On loan")
    views = view("TextView", 0, text="Not now", clickable="true") + tappable(1, view("TextView", 1, text="Borrow"))
    assert [role for role, _, _ in told(views + tappable(2, halves))] == ["button", "button", "text", "text"]


def test_a_row_with_one_selected_is_tabs():
    def tab(name, left, **attributes):
        box = row(0, left, left + 300)
        return tappable(0, view("TextView", 0, box=box, text=name), box, **attributes)

    views = tab("Books", 0, clickable="false", selected="true") + tab("Films", 300)
    assert told(views) == [("tab", "Books", "selected"), ("tab", "Films", "")]


def test_the_rows_of_a_popup_list_are_menu_items():
    rows = "".join(view("TextView", n, box=row(n, 500), text=name) for n, name in ((3, "Renew"), (4, "Return")))
    popup = view("ListView", 0, rows, (500, 650, 1000, 900))
    assert described(look(hierarchy(popup))[1].elements) == [("menu_item", "Renew", ""), ("menu_item", "Return", "")]


def test_a_secret_or_a_value_that_takes_a_tap_is_still_masked(read):
    views = view("TextView", 0, box=row(0, 0, 300), text="Password")
    views += view("TextView", 0, box=row(0, 400), text="marmalade", clickable="true")
    views += view("EditText", 3, text="Jane Austen") + view("TextView", 4, text="Jane Austen", clickable="true")
    labels = " ".join(e.label for e in read(hierarchy(group(views))).elements)
    assert "Password" in labels and "marmalade" not in labels and "Austen" not in labels


def test_a_switch_called_on_and_a_field_with_only_an_id_take_their_captions():
    def captioned(number, caption, kind, **attributes):
        inner = view("TextView", number, box=row(number, 0, 500), text=caption)
        return view("LinearLayout", number, inner + view(kind, number, box=row(number, 500), **attributes))

    views = captioned(0, "Reminders", "Switch", text="ON", checkable="true", checked="true")
    views += captioned(1, "Shelf", "EditText", resource_id="app:id/new_location")
    views += view("RadioButton", 2, text="Off", checkable="true", checked="false")
    assert told(views) == [("switch", "Reminders", "checked"), ("field", "Shelf", ""), ("radio", "Off", "unchecked")]
