"""Checks that no secret is repeated, and that ordinary text still is. It fails if a target is missed."""

import argparse
import sys
from pathlib import Path

from models.privacy import clips, forms
from screentell import Runtime, Summarizer
from screentell.inference.networks.ocr import Ocr
from screentell.recordings.narrator import Narrator
from screentell.schema.options import Options

MOST_VALUES_FROM_PIXELS = 0.02
LEAST_TYPING_NARRATED = 0.9


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / max(whole, 1):.1%})"


def check_forms(runtime: Runtime, cache: Path, split: str, count: int) -> bool:
    rows, summarizer, passed = forms.generate(cache, split, count), Summarizer(runtime), True
    for name, with_tree, most in (("from pixels", False, MOST_VALUES_FROM_PIXELS), ("with their trees", True, 0)):
        counts = forms.score(summarizer, rows, with_tree)
        print(
            f"{count} forms {name}: secrets repeated {share(counts['leaked'], counts['secrets'])}, "
            f"other values repeated {share(counts['repeated'], counts['values'])}, "
            f"labels told {share(counts['told'], counts['labels'])}"
        )
        passed &= not counts["leaked"] and counts["repeated"] <= most * counts["values"]
    return passed


def check_clips(runtime: Runtime, cache: Path, split: str, count: int) -> bool:
    counts = clips.score(Narrator(runtime), Ocr.load(runtime), runtime.options, clips.generate(cache, split, count))
    print(
        f"{counts['secrets']} clips of a secret: {counts['leaked']} told, {counts['shown']} legible in a keyframe, "
        f"{counts['reported']} reported as typing\n"
        f"{counts['ordinary']} clips of ordinary typing: narrated {share(counts['narrated'], counts['ordinary'])}, "
        f"{counts['withheld']} withheld, and the rest missed or misread"
    )
    return not counts["leaked"] + counts["shown"] and counts["narrated"] >= LEAST_TYPING_NARRATED * counts["ordinary"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache/screentell")
    parser.add_argument("--forms", type=int, default=200)
    parser.add_argument("--clips", type=int, default=50)
    parser.add_argument("--split", choices=["test", "train"], default="test", help="train is for working on the rules")
    parser.add_argument("--threads", type=int)
    args = parser.parse_args()
    runtime = Runtime(Options(threads=args.threads))
    checks = ((check_forms, args.forms), (check_clips, args.clips))
    passed = [check(runtime, args.cache, args.split, count) for check, count in checks if count]
    sys.exit(None if all(passed) else "A target was missed.")


if __name__ == "__main__":
    main()
