"""What changed between two screens, from their summaries alone. Both must have been made with `elements=all`."""

from collections import Counter
from collections.abc import Sequence

from screentell.schema.changes import ChangedElement, Changes
from screentell.schema.common import Message, Notice, errors_first
from screentell.schema.summary import State, Summary
from screentell.summaries import announcement
from screentell.summaries.matching import Item, Matching, same_text, unshared
from screentell.summaries.transition import transition

_TOGGLE = {State.CHECKED, State.UNCHECKED}
_ABOUT_THE_PHRASE = ("low_confidence",)


def compare(before: Summary, after: Summary) -> Changes:
    from_pixels = ["ocr" in summary.source.modalities for summary in (before, after)]
    noisy = any(from_pixels)
    matching = Matching(before.elements, after.elements, noisy=noisy)
    messages = _new_messages(before.messages, after.messages, noisy)
    step = transition(before, after, matching, messages)
    relabelled = set(matching.pair_relabelled()) if step.same_screen else set()
    changed = [
        ChangedElement(**dict(item.element), before=item.partner.element)
        for item in matching.after
        if step.same_screen and item.partner and item.certain
        if item in relabelled or _states_differ(item, item.partner, from_pixels)
    ]
    changes = Changes(
        same_screen=step.same_screen,
        description="",
        appeared=[item.element for item in unshared(matching.after, noisy)],
        disappeared=[item.element for item in unshared(matching.before, noisy)],
        changed=changed,
        messages=messages,
        warnings=_warnings("earlier", before) + _warnings("later", after),
    )
    changes.description = announcement.sentence(changes, after, step, matching)
    return changes


def _states_differ(new: Item, old: Item, from_pixels: Sequence[bool]) -> bool:
    difference = set(new.element.states) ^ set(old.element.states)
    if not any(from_pixels):
        return bool(difference)
    # A tree tells states that pixels do not show, so between the two only a toggle's flip is proof.
    if not all(from_pixels):
        return difference >= _TOGGLE
    # From pixels a state is a guess, which changes with the element's surroundings. Selection is the least steady.
    if new.moved or new.element.role != old.element.role:
        return State.INVALID in difference and State.INVALID in new.element.states
    return difference >= _TOGGLE or bool(difference - _TOGGLE - {State.SELECTED})


def _new_messages(before: Sequence[Message], after: Sequence[Message], noisy: bool) -> list[Message]:
    """A text that stands once more than it did is new, as when a second field gets the same error."""
    shown, fresh = Counter(message.text for message in before), []
    for message in after:
        readings = (text for text in shown if same_text(text, message.text, noisy=True)) if noisy else [message.text]
        earlier = next((text for text in readings if shown[text]), None)
        if earlier is None:
            fresh.append(message)
        else:
            shown[earlier] -= 1
    return errors_first(fresh)


def _warnings(which: str, summary: Summary) -> list[Notice]:
    return [
        Notice(code=warning.code, message=f"The {which} screen: {warning.message}")
        for warning in summary.warnings
        if warning.code not in _ABOUT_THE_PHRASE
    ]
