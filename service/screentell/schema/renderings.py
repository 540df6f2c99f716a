"""A narration as plain text, JSON, WebVTT, a Markdown how-to or a script. Text from the screen stays text in each."""

import html
import re
from typing import Literal
from urllib.parse import quote

from screentell.schema import replay
from screentell.schema.narration import Narration
from screentell.schema.text import one_line

Format = Literal["text", "json", "vtt", "markdown", "pyautogui"]
NO_ACTIONS = "No actions."
NO_TITLE = "Untitled screen"
CUE_SECONDS = 2.5
MARKDOWN_SPECIALS = re.compile(r"[\\`*_\[\]<>&|~$#@]|:(?=//)|(?<=www)\.", re.IGNORECASE)


def render(narration: Narration, format: Format, images: list[str] | None = None) -> str:
    """`images` holds one relative path or URL per action; only Markdown shows them."""
    match format:
        case "text":
            return _text(narration)
        case "json":
            return narration.model_dump_json(indent=2) + "\n"
        case "vtt":
            return _vtt(narration)
        case "markdown":
            return _markdown(narration, images)
        case "pyautogui":
            return replay.script(narration)
    raise ValueError(f"Unknown format: {format}")


def _clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    hours, minutes = divmod(minutes, 60)
    return (f"{hours}:{minutes:02}" if hours else str(minutes)) + f":{tenths / 10:04.1f}"


def _text(narration: Narration) -> str:
    lines = [f"{_clock(action.start_s)}  {one_line(action.narration)}" for action in narration.actions] or [NO_ACTIONS]
    lines += [f"Warning: {one_line(warning.message)}" for warning in narration.warnings]
    return "\n".join(lines) + "\n"


def _timestamp(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


def _vtt(narration: Narration) -> str:
    blocks = ["WEBVTT"]
    blocks += [f"NOTE {html.escape(one_line(warning.message), quote=False)}" for warning in narration.warnings]
    for number, action in enumerate(narration.actions, 1):
        # A click lasts a tenth of a second, so its cue stays up until it can be read or the next one is due.
        limit = narration.actions[number].start_s if number < len(narration.actions) else narration.duration_s
        end = max(min(action.start_s + CUE_SECONDS, limit), action.end_s, action.start_s + 0.1)
        text = html.escape(one_line(action.narration), quote=False)
        blocks.append(f"{number}\n{_timestamp(action.start_s)} --> {_timestamp(end)}\n{text}")
    return "\n\n".join(blocks) + "\n"


def _escape_markdown(text: str) -> str:
    escaped = MARKDOWN_SPECIALS.sub(r"\\\g<0>", one_line(text))
    # At the start of a list item, these would open a nested list.
    return re.sub(r"^(\d*)([-+.)])", r"\1\\\2", escaped)


def _course(narration: Narration) -> list[str]:
    """Where the session began and ended, as far as that is known."""
    ends = {"began": narration.actions[0].screen if narration.actions else None, "ended": narration.last_screen}
    known = [f'{verb} on "{_escape_markdown(title)}"' for verb, title in ends.items() if title]
    return [f"The session {' and '.join(known)}."] if known else []


def _markdown(narration: Narration, images: list[str] | None) -> str:
    if images is not None and len(images) != len(narration.actions):
        raise ValueError("Give one image per action.")
    blocks = ["# Steps", *_course(narration)]
    # A narration without any title is one plain list.
    shown = None if any(action.screen for action in narration.actions) else NO_TITLE
    for number, action in enumerate(narration.actions, 1):
        if (title := action.screen or NO_TITLE) != shown:
            blocks.append(f"## {_escape_markdown(title)}")
            shown = title
        marker = f"{number}. "
        blocks.append(f"{marker}{_escape_markdown(action.narration)} ({_clock(action.start_s)})")
        if images:
            blocks.append(f"{' ' * len(marker)}![Step {number}]({quote(images[number - 1], safe='/:')})")
    if not narration.actions:
        blocks.append(NO_ACTIONS)
    blocks += [f"> Warning: {_escape_markdown(warning.message)}" for warning in narration.warnings]
    return "\n\n".join(blocks) + "\n"
