"""Which of a take's logged actions a viewer could know of. The film has no pointer, so every change is an effect."""

from typing import Any

NOTICEABLE = 60  # pixels; more than a caret
SETTLING_S = 1.2
PROMPT_S = 0.7  # a later effect is not plainly the action's
Label = dict[str, Any]


def visible_labels(take: dict[str, Any], shows_presses: bool) -> list[Label]:
    """The actions, with `settled_s` (when the effect was complete) and `sure` (whether it showed at all)."""
    labels = []
    actions = take["actions"]
    for action, following in zip(actions, [*actions[1:], None], strict=False):
        start, end = action["start_s"], action["end_s"]
        limit = min(end + SETTLING_S, following["start_s"] if following else take["duration_s"])
        effects = [(time, pixels) for time, pixels in take["changes"] if start < time < limit and pixels > NOTICEABLE]
        prompt = [time for time, _ in effects if time < end + PROMPT_S]
        during = [time for time in prompt if time < end + 0.1]
        match action["type"]:
            case "scroll" | "key" if not prompt:
                continue  # with no trace at all, it is the same as doing nothing
            case "scroll":
                sure = any(pixels > 3000 for time, pixels in effects if time < end + 0.2)
            case "type":
                sure = len(during) >= 2
            case "drag":
                sure = len(during) >= 3 or shows_presses
            case "right_click":
                sure = action.get("left_popup", False)
            case "double_click":  # unless the second click did something, it looks like a single one
                sure = any(time > end - 0.06 for time in prompt)
            case _:
                sure = bool(prompt) or shows_presses
        if action.get("kind") == "menu" and not action.get("left_popup"):
            action = {**action, "element": None}  # LibreOffice also lists a menu bar that is not where it says
        largest = max((pixels for _, pixels in effects), default=0)
        settled = max([end, *(time for time, pixels in effects if pixels > largest / 8)])
        labels.append({**action, "sure": sure, "settled_s": settled})
    return labels
