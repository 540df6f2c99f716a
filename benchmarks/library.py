"""Makes the library calls that stdin names, one a line, with whichever release of screentell is on the path."""

import json
import sys
import tempfile
from pathlib import Path

import screentell
from screentell import Narrator, Options, ScreenRequest, Summarizer


def index(summarizer: Summarizer, folder: Path) -> None:
    from screentell import files
    from screentell.index.store import open_index
    from screentell.index.update import update

    with tempfile.TemporaryDirectory() as scratch, open_index(Path(scratch, "index.db"), create=True) as opened:
        update(opened, files.in_folder(folder), summarizer, Options())


def main() -> None:
    runtime = screentell.Runtime(Options(device="cpu"))
    summarizer, narrator = Summarizer(runtime), Narrator(runtime)
    summarizer.warm_up()
    narrator.warm_up()
    remembering = {}
    print(screentell.__file__, flush=True)
    for feature, files in map(json.loads, sys.stdin):
        given = {name: Path(path).read_bytes() for name, path in files.items() if name not in ("folder", "video")}
        match feature:
            case "summary":
                summarizer.summarize(ScreenRequest(**given))
            case "first screen" | "next screen":
                # The first release remembers no lines.
                if feature == "first screen" and "RecentLines" in screentell.__all__:
                    remembering = {"recent": screentell.RecentLines()}
                summarizer.summarize(ScreenRequest(**given), **remembering)
            case "all elements":
                summarizer.summarize(ScreenRequest(**given, elements="all"))
            case "changes":
                summarizer.compare(ScreenRequest(given["before_screenshot"]), ScreenRequest(given["screenshot"]))
            case "index":
                index(summarizer, Path(files["folder"]))
            case "narration":
                with open(files["video"], "rb") as video:
                    narrator.narrate(video)
            case _:
                raise ValueError(feature)
        print("done", flush=True)


if __name__ == "__main__":
    main()
