"""The grounded captioner: it says only what was read on the screen."""

from collections.abc import Sequence

from screentell.inference.networks.actions import ActionThresholds
from screentell.inference.networks.pointer import Shape
from screentell.privacy.typed import confirmed, withheld_parts
from screentell.recordings.actions.events import Event
from screentell.recordings.actions.features import pointer_at
from screentell.recordings.captions import discretion, messages, outcomes, targets
from screentell.recordings.captions.frames import Frames, Shot, clear_step, typing_steps, working_picture
from screentell.recordings.captions.screens import Keyframe, KeyframeReader, ScreenModels
from screentell.recordings.captions.sentences import sentence
from screentell.recordings.captions.targets import Name, Target
from screentell.recordings.captions.typed import Sample, Typed, read_typed
from screentell.recordings.tracking.observer import RATE
from screentell.recordings.tracking.track import Track
from screentell.schema.narration import Action, ActionType, Keyframes
from screentell.screens.screen import TOGGLES
from screentell.vision import images, rects

_PRESSING = (ActionType.LEFT_CLICK, ActionType.TAP)
# In working pixels, from where typing began.
_FIRST_LETTER = (0, -1, 8, 1)
_MOST_LAYERS = 2
_PROMPT = 1.5 * RATE  # steps


class Captioner:
    """Captions a run of one recording's actions, in order. It remembers what it has read, and so reads little."""

    def __init__(
        self, models: ScreenModels, thresholds: ActionThresholds, track: Track, title: str | None = None
    ) -> None:
        """`title` is that of the screen on which the run begins, if it is known."""
        self._models, self._thresholds, self._track = models, thresholds, track
        self._reader = KeyframeReader(models)
        self._keyframes: dict[int, Keyframe] = {}
        # The screen as it was before a dialog or a menu came to cover it.
        self._beneath: list[Keyframe] = []
        self._in_menu = False
        self._target = Target()
        # The title after the latest action, and the keyframe that it holds for.
        self.title = title
        self._titled: Keyframe | None = None

    def caption(self, shot: Shot, frames: Frames, earlier: Sequence[Action] = ()) -> Action:
        """`frames` are those that `with_frames` gives. `earlier` are the actions so far.

        The sentence does not have the messages yet, since a later action may pass some back to this one.
        """
        event, action = shot.event, _without_words(shot.event, self._track)
        self._keyframes = {step: keyframe for step, keyframe in self._keyframes.items() if step in frames}
        is_pointed = event.point and event.type not in (ActionType.TYPE, ActionType.SCROLL)
        view = self._keyframe(clear_step(event, self._track, frames) if is_pointed else event.before, frames)
        before = self._keyframe(event.before, frames)
        target = self._target_of(event, view, earlier) if is_pointed else Target()
        # A menu is a part of its screen, and what comes of choosing from it is told against that screen.
        base = self._titled if self._in_menu and self._titled else before
        self._follow_title(base)
        action.screen = self.title
        afters = [self._keyframe(step, frames) for step in shot.outcome]

        destination, secret = None, False
        if event.type == ActionType.TYPE:
            name, secret = self._read_typing(action, event, frames, before, earlier)
            target = Target(name)
        elif event.point2:
            destination = self._destination(event.point2, before, target.name, earlier, self._scale(event))
        elif event.type != ActionType.SCROLL:
            if target.control and target.control.role in TOGGLES and event.type in _PRESSING:
                action.state = outcomes.new_state(self._reader, target.control, view, afters)
            action.effect = outcomes.effect(self._reader, action, before, base, afters, self._scale(event))
            # A list that fades in can pass for two presses, but a second one would have closed it.
            if action.type == ActionType.DOUBLE_CLICK and action.effect == outcomes.MENU and not event.logged:
                action.type = ActionType.LEFT_CLICK
        self._read_outcome(action, shot, before, afters)
        action.element = target.name.text if target.name else None
        self._target = target
        role = target.control.role if target.control else None
        action.narration = sentence(action, target.name, role=role, destination=destination, masked=secret)
        return action

    def secrets(self, event: Event, frames: Frames, action: Action) -> list[str]:
        """What a typing action withholds, as far as the picture or an input log gave it away."""
        typed = self._typed(event, frames)
        texts = [typed.text if typed else None, event.logged.text if event.logged else None]
        return [part for text in texts if text for part in withheld_parts(text, action.text)]

    def _scale(self, event: Event) -> int:
        return int(self._track["reduction"][event.start])

    def _keyframe(self, step: int, frames: Frames) -> Keyframe:
        if step not in self._keyframes:
            scale = int(self._track["reduction"][step])
            pointer = pointer_at(self._track[step], scale)
            picture = working_picture(frames[step], scale)
            self._keyframes[step] = self._reader.keyframe(picture, pointer.box() if pointer else None)
        return self._keyframes[step]

    def _target_of(self, event: Event, view: Keyframe, earlier: Sequence[Action]) -> Target:
        assert event.point
        scale = self._scale(event)
        x, y = event.point[0] // scale, event.point[1] // scale
        over_text = self._track["shape"][event.start] == Shape.IBEAM
        screen = self._reader.around(view, x, y)
        name, control = targets.target_at(screen, view, self._models, x, y, over_text=over_text, in_menu=self._in_menu)
        if over_text and event.type == ActionType.DOUBLE_CLICK and (line := targets.line_at(view.lines, x, y)):
            name = Name(targets.word_at(line, x))
        in_field = discretion.is_in_hidden_field(*event.point, earlier, scale)
        return Target(discretion.tellable(name, view.lines, x, y, in_field=in_field), control)

    def _destination(
        self, point: tuple[int, int], before: Keyframe, dragged: Name | None, earlier: Sequence[Action], scale: int
    ) -> str | None:
        x, y = point[0] // scale, point[1] // scale
        line = targets.line_at(before.lines, x, y)
        name = targets.name_of(line.text) if line else None
        in_field = discretion.is_in_hidden_field(*point, earlier, scale)
        name = discretion.tellable(name, before.lines, x, y, in_field=in_field)
        return name.text if name and dragged and name != dragged else None

    def _read_outcome(self, action: Action, shot: Shot, before: Keyframe, afters: list[Keyframe]) -> None:
        event = shot.event
        prompt = sum(step <= event.end + _PROMPT for step in shot.outcome) if event.type in _PRESSING else 0
        scale, typed = self._scale(event), None
        if event.type == ActionType.TYPE and action.x is not None and action.y is not None:
            typed = rects.moved(_FIRST_LETTER, action.x / scale, action.y / scale)
        for message in messages.new_messages(self._reader, [before, *self._beneath], afters, prompt, typed):
            box = message.box and rects.rounded(rects.scaled(message.box, scale))
            action.messages.append(message.model_copy(update={"box": box}))
        opens = action.effect is not None and action.effect.startswith("opening")
        self._beneath = [*self._beneath[-_MOST_LAYERS:], before] if opens else []
        self._in_menu = action.effect in (outcomes.MENU, outcomes.CONTEXT_MENU)
        if event.type == ActionType.SCROLL and self.title:
            self._titled = afters[-1]
        elif not self._in_menu:
            self._follow_title(afters[-1])

    def _follow_title(self, keyframe: Keyframe) -> None:
        if self._titled is None:
            self.title = self.title or self._reader.reading(keyframe).title
        elif self._titled is not keyframe:
            self.title = outcomes.title_after(self._reader, self.title, self._titled, keyframe)
        self._titled = keyframe

    def _typed(self, event: Event, frames: Frames) -> Typed | None:
        scale, track = self._scale(event), self._track
        steps = [step for step in typing_steps(event) if frames[step].size == frames[event.start].size]
        samples = [Sample(images.shrunk(frames[step].gray(), scale), pointer_at(track[step], scale)) for step in steps]
        return read_typed(self._models.ocr, samples, sum(step < event.before for step in steps))

    def _read_typing(
        self, action: Action, event: Event, frames: Frames, before: Keyframe, earlier: Sequence[Action]
    ) -> tuple[Name | None, bool]:
        typed, scale = self._typed(event, frames), self._scale(event)
        if action.confidence < self._thresholds.unread_typing and not (typed and typed.text):
            action.confidence = 0
        if typed is None:
            return None, False
        left, top, _, bottom = typed.box
        action.x, action.y = left * scale, (top + bottom) // 2 * scale
        # The click before saw the field with its hint, which the focus or the first letter takes away.
        name, clicked = self._target
        if not (clicked and clicked.box and rects.inside(typed.box, clicked.box) > 0.5):
            name = targets.field_at(self._reader.around(before, left, (top + bottom) / 2), before.lines, typed.box)
        name = None if name and name.text == self.title else name
        # An old value may pass for the field's hint.
        in_field = discretion.is_in_hidden_field(action.x, action.y, earlier, scale)
        name = discretion.tellable(name, before.lines, left, (top + bottom) // 2, in_field=in_field)
        if event.logged:
            typed = typed._replace(text=confirmed(event.logged.text, typed.text))
        if typed.text:
            action.text = discretion.tellable_typing(self._models.ocr, before.picture.rgb, typed, name)
        return name, typed.masked or bool(typed.text and not action.text)


def _without_words(event: Event, track: Track) -> Action:
    last_s = float(track["time"][-1])
    (x, y), (x2, y2) = event.point or (None, None), event.point2 or (None, None)
    action = Action(
        type=event.type,
        start_s=round(min(event.start / RATE, last_s), 3),
        end_s=round(min(event.end / RATE, last_s), 3),
        x=x,
        y=y,
        x2=x2,
        y2=y2,
        direction=event.direction,
        narration="",
        confidence=round(event.confidence, 3),
        keyframes=Keyframes(
            before_s=round(float(track["time"][event.before]), 3),
            after_s=round(float(track["time"][event.after]), 3),
        ),
    )
    if logged := event.logged:
        action.start_s, action.end_s = (round(min(max(s, 0), last_s), 3) for s in (logged.start_s, logged.end_s))
        action.key = logged.key
        action.count = max(round(logged.count), 1) if logged.count > 1 or event.direction else None
    return action
