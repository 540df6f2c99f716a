"""Sentences, notes in cells and code editors, as web pages' trees give them."""

import pytest

from tests.screens.hierarchy.test_agent_tools import look


def told(tree):
    return [(e.role, e.label) for e in look(tree)[1].elements]


@pytest.mark.parametrize(
    ("before", "after", "sentence"),
    [
        ("The book “", "” was lent.", "The book “Emma” was lent."),
        ("Das Buch „", "“ ist verliehen.", "Das Buch „Emma“ ist verliehen."),
        ("You have", ", at last", "You have Emma, at last"),
        ("One book (", ") is late", "One book (Emma) is late"),
        ("Open", '"as new"', 'Open Emma "as new"'),
    ],
)
@pytest.mark.parametrize(("block", "role"), [("paragraph", "text"), ("listitem", "text"), ("alert", "alert")])
def test_a_sentence_is_whole_and_its_link_follows(block, role, before, after, sentence):
    tree = f"- {block}:\n  - text: '{before}'\n  - link \"Emma\"\n  - text: '{after}'\n  - button \"Close\""
    assert told(tree) == [(role, sentence), ("link", "Emma"), ("button", "Close")]


def test_a_sentence_may_start_with_a_link_and_leaves_out_one_after_its_end():
    tree = '- status:\n  - link "Emma"\n  - text: is\n  - strong: overdue\n  - text: .\n  - link "Renew"'
    assert told(tree) == [("alert", "Emma is overdue."), ("link", "Emma"), ("link", "Renew")]


def test_what_is_no_sentence_stays_apart():
    assert len(told('- paragraph:\n  - link "Books"\n  - text: "|"\n  - link "Films"')) == 3
    assert len(told("- listitem:\n  - paragraph: Emma\n  - paragraph: On loan")) == 2
    assert len(told('- main:\n  - text: Our books\n  - link "Emma"')) == 2


@pytest.mark.parametrize(
    "tree",
    [
        '- paragraph:\n  - text: "Password:"\n  - code: marmalade',
        '- textbox "Find": marmalade\n- paragraph:\n  - text: Nothing for\n  - strong: marmalade\n  - text: here',
        '- cell "marmalade":\n  - textbox "Jam": marmalade',
        '- cell "marmalade":\n  - combobox "Jam":\n    - option "marmalade" [selected]',
        '- cell "marmalade":\n  - textbox "Jam":\n    - paragraph: marmalade',
        '- cell "marmalade":\n  - textbox "Bread"\n  - textbox "Jam": marmalade',
    ],
)
def test_no_value_comes_out_in_a_sentence_or_a_cells_name(read, tree):
    assert "marmalade" not in " ".join(e.label for e in read(tree).elements)


def test_an_error_that_only_a_cells_name_has_is_told_under_its_field():
    tree = """
- row [box=0,0,400,110]:
  - cell "Enter a title." [box=0,0,400,80]:
    - textbox "Title" [box=0,0,400,30]:
      - /placeholder: Title
  - button "Save" [box=0,80,60,30]
"""
    assert told(tree) == [("field", "Title"), ("text", "Enter a title."), ("button", "Save")]
    assert look(tree)[1].elements[1].box == (0, 30, 400, 80)


def test_text_with_a_tooltip_is_told_as_it_is_drawn():
    assert told('- generic "You must fill this in": Title') == [("text", "Title")]


# The parts of each editor, cut down from Playwright's snapshots of the real ones.
EDITORS = {
    "CodeMirror 5": """
    - textbox [box=42,83,1002,15]: a
    - generic [box=38,81,570,38]:
      - generic [box=38,85,570,15]:
        - generic [box=8,85,29,15]: "1"
        - text: select zebra""",
    "CodeMirror 6": """
    - textbox [box=39,81,569,44]:
      - generic [box=39,85,569,18]: select zebra""",
    "Ace": """
    - textbox "Cursor at row 1" [box=51,95,3,1]
    - generic [box=8,81,41,1000000]:
      - generic [aria-hidden] [box=8,81,41,14]: "1"
    - generic [box=48,81,560,128]:
      - generic [box=52,81,1000000,14]: select zebra""",
    "Monaco": """
    - generic [aria-hidden] [box=76,81,470,119]:
      - generic [box=76,81,470,19]: select zebra
    - textbox "Editor content" [box=76,81,1,1]""",
}


@pytest.mark.parametrize("name", EDITORS)
def test_an_editor_is_one_field_that_covers_its_text(name):
    page = "- generic [box=8,21,784,231]:\n  - generic [box=8,81,600,100]:{}\n  - paragraph [box=8,197,784,19]: Ready"
    _, seen = look(page.format(EDITORS[name]))
    assert [(e.role, "zebra" in e.label) for e in seen.elements] == [("field", False), ("text", False)]
    assert "select zebra" in seen.values
    [(left, _, right, _)] = seen.fields
    assert left <= 76 and 500 < right <= 608


def test_ace_is_known_without_boxes():
    tree = '- textbox "Cursor at row 1"\n- text: select zebra\n- paragraph: Ready'
    assert told(tree) == [("field", "Cursor at row 1"), ("text", "Ready")]


def test_a_wide_field_keeps_the_text_under_it():
    tree = "- generic [box=0,0,1100,60]:\n  - textbox [box=0,0,1002,21]\n  - generic [box=0,21,1100,19]: Too short."
    assert told(tree) == [("field", ""), ("text", "Too short.")]


def test_what_is_in_a_box_of_one_pixel_is_out_of_sight():
    tree = '- main [box=0,0,400,99]:\n  - listbox [box=9,9,1,1]:\n    - option "Emma" [box=9,9,4,17]\n'
    assert told(tree + '  - button "Save" [box=0,60,60,30]') == [("button", "Save")]
