"""A recording in, a narration out. One pass finds the actions; a second reads their keyframes."""

import hashlib
import io
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, nullcontext
from os import PathLike
from typing import IO, TypeVar

import numpy as np

from screentell.inference.networks.actions import TemporalModel
from screentell.inference.networks.pointer import TILE, Detector
from screentell.inference.runtime import Runtime
from screentell.privacy.typed import without_repeats
from screentell.recordings.actions import features
from screentell.recordings.actions.events import Event, find_events
from screentell.recordings.actions.timeline import Timeline
from screentell.recordings.blanking import blanked_frames, is_hidden
from screentell.recordings.captions import discretion
from screentell.recordings.captions.captioner import Captioner
from screentell.recordings.captions.frames import Frames, shots, with_frames
from screentell.recordings.captions.messages import pass_back_messages
from screentell.recordings.captions.screens import ScreenModels
from screentell.recordings.captions.sentences import with_messages
from screentell.recordings.captions.vlm import VlmCaptioner
from screentell.recordings.checkpoint import Notes, Work
from screentell.recordings.logged.events import logged_events
from screentell.recordings.tracking.changes import differs
from screentell.recordings.tracking.observer import CHUNK, RATE, observe, steps
from screentell.recordings.tracking.track import Track, pointer_moves
from screentell.recordings.video import Frame, Video
from screentell.remote.chat import ChatError
from screentell.schema.common import ModelInfo, Notice
from screentell.schema.input_log import InputLogSource
from screentell.schema.input_log import load as load_input_log
from screentell.schema.narration import Action, Narration
from screentell.stopwatch import Stopwatch
from screentell.vision.images import Image

FIRST_PASS_SHARE = 0.6
MOST_VLM_FAILURES = 3  # in a row, before it is left alone for the rest of the recording
FLASH_S = 2  # how long a phone may show the last letter of a secret
RUN = 30  # actions; no keyframe is remembered from one run to the next, so work can resume at any
NO_POINTER = "no_pointer"
T = TypeVar("T")


class Narrator:
    """Threads may share one."""

    def __init__(self, runtime: Runtime | None = None, *, screens: ScreenModels | None = None) -> None:
        runtime = runtime or Runtime()
        self._options = runtime.options
        self._detector, self._model = Detector(runtime), TemporalModel(runtime, features.widths())
        self._screens = screens or ScreenModels.load(runtime)
        self._ocr = self._screens.ocr
        self._vlm = VlmCaptioner(self._options) if self._options.captioner_url else None
        self._found_by = "+".join([self._detector.version, self._model.version, self._screens.icons.version])
        version = f"{self._found_by}+{hashlib.sha256(self._screens.version.encode()).hexdigest()[:8]}"
        self.info = ModelInfo(version=version, provider=self._detector.provider)

    def warm_up(self) -> None:
        blank = np.zeros((TILE, TILE, 3), np.uint8)
        self._detector.scan(blank[..., 0])
        self._ocr.detect(blank)
        self._ocr.recognize(blank, [(0, 0, TILE, 24)])

    def narrate(
        self,
        file: IO[bytes] | str | PathLike[str],
        *,
        input_log: InputLogSource | None = None,
        on_progress: Callable[[float], None] | None = None,
        checkpoint: bytes | None = None,
        on_checkpoint: Callable[[bytes], None] | None = None,
    ) -> Narration:
        """Narrate a recording, given as a path or a seekable binary file.

        `input_log` is the path or the bytes of a log of its clicks and keys, which then decides the actions.
        `on_progress` gets a share from 0 to 1 several times a second, and may raise to cancel. `on_checkpoint` gets
        bytes from which `checkpoint` resumes with the same result; they hold screen text, as the result does.
        """
        watch = Stopwatch()
        log = None if input_log is None else load_input_log(input_log)
        with watch.stage("total"), open(file, "rb") if isinstance(file, str | PathLike) else nullcontext(file) as video:
            work = self._resume(video, log, checkpoint)
            reporter = _Reporter(work, on_progress, on_checkpoint)
            with watch.stage("find"):
                if work.notes.duration_s is None:
                    self._find(video, work, reporter)
            with watch.stage("caption"):
                events, notices = self._events(work.timeline, log)
                secrets = self._caption(video, events, work, reporter)
                actions, last_screen = _finished(work.notes, secrets)
                if self._vlm:
                    self._reword(self._vlm, video, actions, work.notes, reporter)
        reporter.progress(1)
        first = work.timeline.track[0]
        return Narration(
            duration_s=round(work.notes.duration_s or 0, 3),
            width=int(first["width"]),
            height=int(first["height"]),
            actions=[action for action in actions if action.confidence],
            last_screen=last_screen,
            warnings=[one for one in work.notes.warnings if not (log and one.code == NO_POINTER)] + notices,
            model=self.info,
            timings_ms=watch.ms,
        )

    def find(self, file: IO[bytes]) -> Work:
        """The first pass alone: the track and each action's probabilities. `narrate` can resume from its `dump()`."""
        work = self._resume(file, None, None)
        self._find(file, work, _Reporter(work, None, None))
        return work

    def _resume(self, file: IO[bytes], log: bytes | None, checkpoint: bytes | None) -> Work:
        with_log = f" {hashlib.sha256(log).hexdigest()[:16]}" if log else ""
        work = Work.resume(checkpoint, f"{self._found_by} {_fingerprint(file)}{with_log}")
        if work.notes.read_by != self._screens.version:
            afresh: dict[str, object] = {
                "actions": [],
                "rewordings": [],
                "last_screen": None,
                "read_by": self._screens.version,
            }
            work.notes = work.notes.model_copy(update=afresh)
        return work

    def _find(self, file: IO[bytes], work: Work, reporter: "_Reporter") -> None:
        timeline = work.timeline
        with Video(file, self._options) as video:

            def share(_: object) -> float:
                return FIRST_PASS_SHARE * video.share_read

            frames = reporter.watching(video.frames(), share)
            observations = observe(self._detector, frames, len(timeline.track), timeline.candidates)
            for _ in timeline.read(reporter.watching(observations, share), self._detector.thresholds):
                timeline.predict(self._model)
                if len(timeline.track) % CHUNK == 0:
                    reporter.save(len(timeline.track) // CHUNK)
            work.notes.duration_s = video.duration_s
            work.notes.warnings = video.warnings + _notices(timeline.track)
        reporter.save(0)

    def _events(self, timeline: Timeline, log: bytes | None) -> tuple[list[Event], list[Notice]]:
        probs, track = timeline.probs, timeline.track
        seen = _without_resizes(find_events(probs, track, self._model.thresholds), track)
        return logged_events(log, probs, track, seen) if log else (seen, [])

    def _caption(self, file: IO[bytes], events: list[Event], work: Work, reporter: "_Reporter") -> list[str]:
        """Adds the actions to the notes. Returns what was typed in secret, which no checkpoint may hold."""
        track, notes = work.timeline.track, work.notes
        # With no moving pointer to go by, a codec sharpening a still picture would pass for a tap.
        effects_only = not pointer_moves(track)
        every = shots(events, track)
        # After a resumption, the secrets so far are read again.
        again = [(shot, action) for shot, action in zip(every, notes.actions, strict=False) if is_hidden(action)]
        secrets: list[str] = []
        captioner = Captioner(self._screens, self._model.thresholds, track, notes.last_screen)
        with Video(file, self._options) as video:

            def share(item: tuple[int, Frame]) -> float:
                return FIRST_PASS_SHARE + (1 - FIRST_PASS_SHARE) * item[0] / len(track)

            chosen = [*(shot for shot, _ in again), *every[len(notes.actions) :]]
            framed = with_frames(chosen, track, reporter.watching(steps(video.frames()), share))
            for (shot, action), (_, frames) in zip(again, framed, strict=False):
                secrets += captioner.secrets(shot.event, frames, action)
            for shot, frames in framed:
                action = captioner.caption(shot, frames, notes.actions)
                if effects_only and not shot.event.logged and not _shows_change(shot.event, frames):
                    action.confidence = 0
                if is_hidden(action):
                    secrets += captioner.secrets(shot.event, frames, action)
                discretion.hide_repeats(action, secrets)
                notes.actions.append(action)
                notes.last_screen = captioner.title and without_repeats(captioner.title, secrets)
                reporter.tick()
                if len(notes.actions) % RUN == 0:
                    captioner = Captioner(self._screens, self._model.thresholds, track, notes.last_screen)
                    reporter.save(len(notes.actions) // RUN)
        return secrets

    def _reword(
        self, vlm: VlmCaptioner, file: IO[bytes], actions: list[Action], notes: Notes, reporter: "_Reporter"
    ) -> None:
        """Let the operator's model word the actions. It comes last, when all that was typed in secret is known."""
        chosen = _fit_to_send(actions)
        left = chosen[len(notes.rewordings) :]
        times = [time for action in left for time in (action.keyframes.before_s, action.keyframes.after_s)]
        frames = blanked_frames(file, actions, times, self._ocr, self._options, reporter.tick)
        with closing(frames):
            for action in left:
                if notes.vlm_failures_in_a_row >= MOST_VLM_FAILURES:
                    break
                notes.rewordings.append(_ask(vlm, action, next(frames), next(frames), notes, reporter))
                if len(notes.rewordings) % 10 == 0:
                    reporter.save(0)
        for action, words in zip(chosen, notes.rewordings, strict=False):
            action.narration = words or action.narration


class _Reporter:
    """Keeps the caller's two callbacks to a sensible rate."""

    def __init__(
        self, work: Work, on_progress: Callable[[float], None] | None, on_checkpoint: Callable[[bytes], None] | None
    ) -> None:
        self._work, self._on_progress, self._on_checkpoint = work, on_progress, on_checkpoint
        self._share, self._told_at, self._saved_count = 0.0, -np.inf, 0

    def progress(self, share: float) -> None:
        self._share = max(self._share, share)
        if self._on_progress and (share == 1 or time.monotonic() - self._told_at > 0.1):
            self._told_at = time.monotonic()
            self._on_progress(self._share)

    def tick(self) -> None:
        """Give the caller a chance to cancel."""
        self.progress(0)

    def watching(self, items: Iterable[T], share: Callable[[T], float]) -> Iterator[T]:
        for item in items:
            self.progress(share(item))
            yield item

    def save(self, count: int) -> None:
        """A checkpoint grows with the work done, so later ones come further apart. A `count` of 0 always saves."""
        if self._on_checkpoint and (count == 0 or count >= 1.1 * self._saved_count):
            self._saved_count = count
            self._on_checkpoint(self._work.dump())


def _finished(notes: Notes, secrets: list[str]) -> tuple[list[Action], str | None]:
    """The actions and the last title, once they have been judged together.

    The notes keep each action as it was first read, so that a resumed run hides just the same.
    """
    actions = [action.model_copy(deep=True) for action in notes.actions]
    secrets = [*secrets, *discretion.hide_split_secrets(actions)]
    discretion.hide_keys_of_secrets(actions)
    discretion.hide_possible_repeats(actions)
    for action in actions:
        discretion.hide_repeats(action, secrets)
    pass_back_messages(actions)
    for action in actions:
        action.narration = with_messages(action)
    return actions, notes.last_screen and without_repeats(notes.last_screen, secrets)


def _fit_to_send(actions: list[Action]) -> list[Action]:
    """All but hidden typing and what comes just after it, when a phone's keys may still show a letter."""
    chosen, hidden_until_s = [], -1.0
    for action in actions:
        if is_hidden(action):
            hidden_until_s = action.end_s + FLASH_S
        # A model that sees only pictures would guess at the key that a log has named.
        if action.confidence and not action.key and action.keyframes.before_s > hidden_until_s:
            chosen.append(action)
    return chosen


def _ask(
    vlm: VlmCaptioner, action: Action, before: Image, after: Image, notes: Notes, reporter: _Reporter
) -> str | None:
    point = None if action.x is None or action.y is None else (action.x, action.y)
    try:
        words = vlm.caption(before, after, point, reporter.tick)
    except ChatError as error:
        notes.vlm_failures_in_a_row += 1
        if not any(notice.code == "captioner_failed" for notice in notes.warnings):
            message = f"The remote captioner failed ({error}), so some actions have the built-in wording."
            notes.warnings.append(Notice(code="captioner_failed", message=message))
        return None
    notes.vlm_failures_in_a_row = 0
    return words


def _shows_change(event: Event, frames: Frames) -> bool:
    before, last = frames[event.before].rgb(), max(event.after, event.end + 3)
    return any(differs(before, frame.rgb()) for step, frame in frames.items() if event.before < step <= last)


def _fingerprint(file: IO[bytes]) -> str:
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    return f"{size} {hashlib.sha256(file.read(1 << 16)).hexdigest()[:16]}"


def _resizes(track: Track) -> list[int]:
    return [int(step) + 1 for step in np.flatnonzero(np.diff(track["width"]) | np.diff(track["height"]))]


def _without_resizes(events: list[Event], track: Track) -> list[Event]:
    """Turning a phone redraws the whole screen, which is no tap."""
    resizes = np.array(_resizes(track))
    return [event for event in events if not ((resizes > event.start - RATE / 2) & (resizes <= event.end + 2)).any()]


def _notices(track: Track) -> list[Notice]:
    notices = []
    if resizes := _resizes(track):
        old, new = track[resizes[0] - 1], track[resizes[0]]
        turned = (old["width"] > old["height"]) != (new["width"] > new["height"])
        message = (
            f"The picture {'rotates' if turned else 'changes size'} to {new['width']}x{new['height']} at "
            f"{new['time']:.1f} s. Points are in pixels of the picture at their own time."
        )
        notices.append(Notice(code="size_changed", message=message))
    if track["changed"].any() and not track["visible"].any():
        message = "No pointer or touch dot was seen, so actions and their places are inferred from their effects."
        notices.append(Notice(code=NO_POINTER, message=message))
    return notices
