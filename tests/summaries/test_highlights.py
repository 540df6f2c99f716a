"""What a web page's own markup says of its title, its messages and its main part."""

import pytest

from screentell.schema.summary import Elements

PAGE = """
- banner:
  - heading "Hafenmeister" [level=2]
- button "Seitenleiste einklappen"
- main:
  - heading "{title}" [level=1]
  - paragraph: Die Buchung wird für alle Beteiligten geändert.
  - heading "Übersicht" [level=2]
  - heading "Boote" [level=2]
  - button "Weiter"
{more}
"""


@pytest.mark.parametrize("title", ["Stornieren", "Liegeplatz 14"])
def test_the_one_first_level_heading_is_the_title(summarize, title):
    assert summarize(PAGE.format(title=title, more="")).title == title


def test_a_button_outside_the_main_part_is_listed_but_not_quoted(summarize):
    answer = summarize(PAGE.format(title="Stornieren", more=""), elements=Elements.ALL)
    assert "Seitenleiste einklappen" in [element.label for element in answer.elements]
    assert not any("Seitenleiste" in wording.summary for wording in (answer, *answer.alternatives))


def test_a_sentence_that_the_page_announces_is_a_message(summarize):
    answer = summarize(PAGE.format(title="Stornieren", more="- alert: Shall we keep you posted about the tides?"))
    assert [message.text for message in answer.messages] == ["Shall we keep you posted about the tides?"]


def test_a_message_is_told_without_its_rules_of_dashes(summarize):
    answer = summarize(PAGE.format(title="Stornieren", more=f"- alert: {'=' * 40} The import failed."))
    assert answer.messages[-1].text == "The import failed."


def test_a_check_box_that_a_library_draws_itself_keeps_its_state(summarize):
    tree = """
- generic [ref=e1] [box=0,0,800,600]:
  - heading "Reminders" [level=1] [ref=e2] [box=20,20,300,40]
  - generic [ref=e3] [box=20,80,200,28]:
    - checkbox "Warn me of storms" [checked] [ref=e4] [box=43,81,1,1]
    - generic [ref=e5] [cursor=pointer] [box=20,86,16,16]
    - text: Warn me of storms
"""
    elements = summarize(tree, elements=Elements.ALL).elements
    [toggle] = [element for element in elements if element.label == "Warn me of storms"]
    assert (toggle.role, toggle.states, toggle.ref, toggle.box) == ("checkbox", ["checked"], "e4", (20, 80, 220, 108))


def test_with_no_heading_the_open_tab_is_the_title_and_a_toast_is_not_the_subject(summarize):
    tree = """
- main:
  - tablist:
    - tab "tides.txt"
    - tab "harbour-plan.svg" [selected]
  - button "Zoom in"
- alert:
  - text: A newer version is ready to install.
  - button "Restart now"
"""
    answer = summarize(tree)
    assert answer.title == "harbour-plan.svg"
    assert "restart" not in answer.summary.lower()
