"""Which frames the captioner looks at for each action, and one pass that fetches them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from screentell.recordings.actions.events import Event
from screentell.recordings.actions.features import pointer_at
from screentell.recordings.captions import glyphs
from screentell.recordings.tracking.observer import RATE
from screentell.recordings.tracking.track import Track
from screentell.recordings.video import Frame
from screentell.schema.narration import ActionType
from screentell.vision import images
from screentell.vision.images import Image

Frames = Mapping[int, Frame]
TYPING_SAMPLES = 14
LOOK_AROUND = 3 * RATE  # steps to search for a frame in which the pointer is out of the way
PATIENCE_S = 30  # what comes later than this after an action is not its doing
# The picture is at rest when less than a short word's area has changed in each of this many steps.
_REST, _WORD_AREA = 4, 300
# While it never rests, as with a spinner or a video, it is looked at this often. A toast shows for longer.
_RESTLESS = 22
_MOST_LOOKS = 6


class Shot(NamedTuple):
    """An event, and the steps at which to look for what it led to. The last is usually the next event's `before`."""

    event: Event
    outcome: list[int]


def shots(events: Sequence[Event], track: Track) -> list[Shot]:
    untils = [*(event.before for event in events[1:]), len(track) - 1]
    return [Shot(event, _outcome_steps(event, until, track)) for event, until in zip(events, untils, strict=False)]


def with_frames(
    chosen: Sequence[Shot], track: Track, steps: Iterable[tuple[int, Frame]]
) -> Iterator[tuple[Shot, Frames]]:
    """Each shot with the frames that it needs, in one pass, holding no frame longer than it must."""
    wants = [_wanted_steps(shot, track) for shot in chosen]
    last_use = {step: index for index, wanted in enumerate(wants) for step in wanted}
    held: dict[int, Frame] = {}
    source, reached = iter(steps), -1
    for index, (shot, wanted) in enumerate(zip(chosen, wants, strict=True)):
        while reached < max(wanted):
            reached, frame = next(source)
            if reached in last_use:
                held[reached] = frame
        yield shot, {step: held[step] for step in wanted}
        held = {step: frame for step, frame in held.items() if last_use[step] > index}


def _wanted_steps(shot: Shot, track: Track) -> set[int]:
    event = shot.event
    wanted = {event.before, event.start, event.after, *shot.outcome}
    if event.type == ActionType.TYPE:
        return wanted | set(typing_steps(event))
    return wanted | set(_clear_steps(event, track) if event.type != ActionType.SCROLL else ())


def _outcome_steps(event: Event, until: int, track: Track) -> list[int]:
    """Where the picture comes to rest after a change, since a page may load slowly and a toast may go again."""
    last = min(until, event.end + PATIENCE_S * RATE)
    if last <= event.end:
        return [event.after]
    areas = track["changed"][event.start : last] / track["reduction"][event.start : last] ** 2
    looks: dict[int, float] = {}
    unseen, since, changed_at = 0.0, event.start, event.start
    for step, area in enumerate(areas.tolist(), event.start):
        if area > _WORD_AREA:
            since = since if unseen else max(step, event.end)
            unseen, changed_at = unseen + area, step
        if unseen and step > event.end and (step - changed_at >= _REST or step - since >= _RESTLESS):
            looks[step], unseen = unseen, 0
    return [*sorted(sorted(looks, key=lambda step: -looks[step])[:_MOST_LOOKS]), last]


def typing_steps(event: Event) -> list[int]:
    last = max(event.end, min(event.after, event.end + 3))
    early = [max(event.before - back, 0) for back in (0, 2, 4, 7)]
    return sorted({*early, event.after, *np.linspace(event.start, last, TYPING_SAMPLES).round().astype(int).tolist()})


def _clear_steps(event: Event, track: Track) -> list[int]:
    """The nearest steps at which the pointer is off the element's row, or at least off the point; best first."""
    if event.point is None:
        return []
    x, y = event.point
    found = []
    earlier = range(event.before, max(event.before - LOOK_AROUND, -1), -1)
    later = range(event.end + 1, min(event.end + LOOK_AROUND, len(track)))
    for steps, reach in ((earlier, 110), (later, 110), (earlier, 14)):
        for step in steps:
            pointer, scale = pointer_at(track[step]), track["reduction"][step]
            left, top, right, bottom = pointer.box() if pointer else (0, 0, -1e6, -1e6)
            if right < x - reach * scale or left > x + reach * scale or bottom < y - 10 * scale or top > y + 12 * scale:
                found.append(step)
                break
    return found


def clear_step(event: Event, track: Track, frames: Frames) -> int:
    """A step that shows the element as it was, without the pointer on it."""
    assert event.point
    scale = int(track["reduction"][event.start])
    x, y = event.point[0] // scale, event.point[1] // scale
    before = working_picture(frames[event.before], scale)
    zone = (x - 90, y - 12, x + 90, y + 12)
    for step in _clear_steps(event, track):
        if step == event.before:
            break
        if frames[step].size != frames[event.before].size:
            continue
        view = working_picture(frames[step], scale)
        outlines = [glyphs.edges(images.gray_of(images.crop(picture, zone))) for picture in (before, view)]
        left, top, _, _ = images.clipped(zone, before)
        for pointer in filter(None, (pointer_at(track[index], scale) for index in (event.before, step))):
            a, b, c, d = (
                max(0, round(edge - origin)) for edge, origin in zip(pointer.box(), (left, top) * 2, strict=True)
            )
            for outline in outlines:
                outline[b:d, a:c] = False
        # Hovering shades and frames an element, but leaves its text where it was. Level lines would drown that out.
        then, now = (outline & (outline.mean(axis=1, keepdims=True) < 0.7) for outline in outlines)
        if (then & now).sum() + 12 >= 0.6 * max(then.sum(), now.sum()):
            return step
    return event.before


def working_picture(frame: Frame, scale: int) -> Image:
    return images.shrunk(frame.rgb(), scale)
