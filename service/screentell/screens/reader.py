"""Turns what a caller sent into a Screen, trusting the tree as far as the picture bears it out."""

from collections.abc import Callable
from dataclasses import dataclass, field

from screentell.inference.networks.ocr import Line, Ocr
from screentell.inference.networks.words import Words
from screentell.inference.recent import RecentLines
from screentell.inference.runtime import Runtime
from screentell.privacy.screens import LONGEST_READ, withhold
from screentell.schema.common import Notice
from screentell.schema.errors import Code, ScreentellError
from screentell.schema.options import Options
from screentell.schema.summary import ScreenRequest
from screentell.schema.text import one_line
from screentell.screens import agreement, alignment, language
from screentell.screens.agreement import Verdict
from screentell.screens.alignment import Placement
from screentell.screens.hierarchy import dump
from screentell.screens.hierarchy.tree import Tree, UnreadableError
from screentell.screens.hierarchy.visibility import Visible, visible
from screentell.screens.order import in_reading_order
from screentell.screens.screen import Role, Screen
from screentell.screens.screenshot import appearance, lines, picture
from screentell.screens.screenshot.elements import ElementFinder, Found
from screentell.screens.screenshot.scripts import ScriptReader
from screentell.screens.screenshot.strokes import Strokes, at_reading_size
from screentell.stopwatch import Stopwatch
from screentell.vision import rects
from screentell.vision.rects import Rect

_NOTICES = {
    "hierarchy_empty": "The hierarchy has nothing to read in it.",
    "hierarchy_repaired": "The hierarchy is malformed or cut off; what could be recovered was used.",
    "hierarchy_incomplete": "The screenshot shows text that the hierarchy lacks, so the picture was read too.",
    "hierarchy_stale": "The hierarchy does not match the screenshot, so the picture was read instead.",
    "screenshot_blank": "The screenshot is blank. A secure window or a screen curtain may be hiding it.",
    "screenshot_rotated": "The screenshot lay on its side, and was turned to match the hierarchy.",
}


class NeedsOcr(Exception):
    """This screen's picture has to be read in full, and the caller asked for quick work only."""


@dataclass(repr=False)
class _Work:
    """One screen as it is being read."""

    screen: Screen
    tree: Tree
    seen: Visible
    ocr: Ocr
    may_read_in_full: bool
    watch: Stopwatch
    # Whether the tree has anything to say, and the picture has not belied it.
    trusts_tree: bool
    # The texts that the picture shows inside fields.
    values: list[str] = field(default_factory=list)


class Reader:
    def __init__(
        self,
        options: Options,
        ocr: Ocr,
        scripts: ScriptReader,
        finder: ElementFinder,
        read_lines: Callable[[Strokes, Ocr], list[Line]] = lines.read,
    ) -> None:
        self._options, self._ocr, self._scripts, self._finder = options, ocr, scripts, finder
        self._read_lines = read_lines
        self.version = f"{ocr.version}+{scripts.version}+{finder.version}"

    @classmethod
    def load(cls, runtime: Runtime, words: Words | None = None) -> "Reader":
        finder = ElementFinder.load(runtime, words or Words(runtime))
        return cls(runtime.options, Ocr.load(runtime), ScriptReader.load(runtime), finder)

    def read(
        self,
        request: ScreenRequest,
        *,
        ocr: bool = True,
        watch: Stopwatch | None = None,
        recent: RecentLines | None = None,
    ) -> Screen:
        """With `ocr` off, a screen that needs it raises NeedsOcr. Lines that `recent` has are not read again."""
        watch = watch or Stopwatch()
        app = [one_line((text or "")[:LONGEST_READ]) for text in (request.app_name, request.app_description)]
        screen = Screen([], app_name=app[0], app_description=app[1])
        with watch.stage("hierarchy"):
            tree = self._tree(request, screen)
            seen = visible(tree)
        has_labels = any(element.label for element in seen.elements)
        if request.hierarchy and not has_labels and not screen.warnings:
            _warn(screen, "hierarchy_empty")
        screen.elements, screen.layer, screen.view = seen.elements, seen.layer, tree.display or seen.window
        work = _Work(screen, tree, seen, self._ocr.remembering(recent), ocr, watch, trusts_tree=has_labels)
        if request.screenshot:
            self._use_screenshot(work, request.screenshot)

        modalities = screen.source.modalities
        modalities += ["hierarchy"] if work.trusts_tree else []
        modalities += ["app_name"] if screen.app_name else []
        modalities += ["app_description"] if screen.app_description else []
        names = seen.names if work.trusts_tree else []
        screen.names = withhold(screen.elements, names, stated=seen.values, seen=work.values)
        screen.language = language.of(screen.own_labels)
        screen.desktop = work.trusts_tree and tree.desktop
        return screen

    def read_picture(self, image: picture.Picture, text: list[Line]) -> Screen:
        """For a caller that has read the picture's lines already, and separated them. Boxes are in its own pixels."""
        found = self._finder.find(image, text)
        appearance.measure(image, found.elements)
        withhold(found.elements, seen=found.values)
        return Screen(found.elements, image.view, layer=found.layer)

    def _tree(self, request: ScreenRequest, screen: Screen) -> Tree:
        if not request.hierarchy:
            return Tree("", [])
        try:
            tree = dump.read(request.hierarchy, self._options)
        except UnreadableError as error:
            if error.code == "hierarchy_unknown" and not request.screenshot:
                raise ScreentellError(Code.INVALID_HIERARCHY, error.message) from None
            screen.warnings.append(Notice(code=error.code, message=error.message))
            return Tree("", [])
        screen.source.format = tree.format or None
        if tree.repaired:
            _warn(screen, "hierarchy_repaired")
        return tree

    def _use_screenshot(self, work: _Work, screenshot: bytes) -> None:
        if work.trusts_tree and work.tree.pictured and not _has_boxes(work.screen) and not work.may_read_in_full:
            # Whatever the picture shows, it will have to be read, so decoding it now would be wasted.
            raise NeedsOcr
        with work.watch.stage("screenshot"):
            strokes = at_reading_size(picture.decode(screenshot, self._options))
            placement = alignment.align(work.tree, work.seen, strokes)
            verdict = _compare(work, placement)
        work.trusts_tree = work.trusts_tree and verdict != Verdict.STALE
        # A browser's own dialog is in no screenshot of its page.
        if verdict and (work.tree.pictured or not work.trusts_tree):
            self._add_picture(work, placement, verdict)
        _to_screenshot_pixels(work.screen, placement.strokes.picture)

    def _add_picture(self, work: _Work, placement: Placement, verdict: Verdict) -> None:
        screen, seen, image = work.screen, work.seen, placement.strokes.picture
        # A tree with no boxes cannot say where anything is, or which of its texts the picture shows in a field.
        needs_ocr = verdict != Verdict.AGREES or not _has_boxes(screen)
        if needs_ocr and not work.may_read_in_full:
            raise NeedsOcr
        screen.gray = image.gray
        screen.source.modalities.append("screenshot")
        if needs_ocr:
            screen.source.modalities.append("ocr")
            found = self._read_pixels(work, placement.strokes, [placement.place(box) for box in seen.fields])
            work.values = found.values
            # A popup that the tree lacks covers what the tree describes.
            if not work.trusts_tree or (verdict == Verdict.INCOMPLETE and found.layer and not screen.layer):
                screen.elements, screen.layer, screen.illegible = found.elements, found.layer, found.illegible
            else:
                screen.elements = alignment.locate(screen.elements, found.elements)
                if verdict == Verdict.INCOMPLETE:
                    _add_missing(screen, found, placement.place(seen.focus) if seen.focus else image.view)
        with work.watch.stage("screenshot"):
            self._name_icons(screen, image)
            appearance.measure(image, screen.elements)

    def _read_pixels(self, work: _Work, strokes: Strokes, fields: list[Rect]) -> Found:
        watch = work.watch
        with watch.stage("ocr"):
            read, illegible = self._scripts.legible(strokes.picture.gray, self._read_lines(strokes, work.ocr))
        with watch.stage("elements"):
            found = self._finder.find(strokes.picture, lines.separate(read, strokes), fields)
        found.illegible = illegible
        return found

    def _name_icons(self, screen: Screen, image: picture.Picture) -> None:
        unnamed = [
            (element, element.box)
            for element in screen.elements
            if element.box
            and not element.label
            and element.position
            and element.role in (Role.BUTTON, Role.IMAGE, Role.ICON)
            and 8 <= min(rects.size(element.box)) <= max(rects.size(element.box)) <= 130
        ][:16]
        names = self._finder.name_icons(image, [box for _, box in unnamed])
        for (element, _), name in zip(unnamed, names, strict=True):
            if name:
                element.role, element.label = Role.ICON, name


def _compare(work: _Work, placement: Placement) -> Verdict | None:
    """Lays the tree over the picture, and says how far they agree. None if the picture is blank."""
    screen = work.screen
    if placement.quarters:
        _warn(screen, "screenshot_rotated")
    if work.seen.window:
        screen.source.scale = round(placement.scale * placement.strokes.picture.zoom, 3)
    screen.elements = placement.lay(work.seen.elements)
    if placement.strokes.is_blank:
        _warn(screen, "screenshot_blank")
        return None
    if not work.trusts_tree:
        return Verdict.INCOMPLETE
    if (verdict := agreement.compare(work.tree, work.seen, placement, work.ocr)) != Verdict.AGREES:
        _warn(screen, f"hierarchy_{verdict.value}")
    return verdict


def _has_boxes(screen: Screen) -> bool:
    return any(element.box for element in screen.elements)


def _add_missing(screen: Screen, found: Found, focus: Rect) -> None:
    """Adds the text that the tree lacks. `focus` is the part of the picture that the tree describes."""
    said = alignment.letters("".join(element.label for element in screen.elements))[:20_000]
    inside = [e for e in found.elements if e.label and e.box and rects.inside(e.box, focus) > 0.5]
    screen.elements = in_reading_order(screen.elements + [e for e in inside if not agreement.occurs(e.label, said)])


def _to_screenshot_pixels(screen: Screen, image: picture.Picture) -> None:
    screen.view = rects.scaled(image.view, image.zoom)
    for element in screen.elements:
        element.box = element.box and rects.scaled(element.box, image.zoom)


def _warn(screen: Screen, code: str) -> None:
    screen.warnings.append(Notice(code=code, message=_NOTICES[code]))
