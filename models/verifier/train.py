"""Fits the verifier to graded phrases for the validation apps, which the writer and the highlights never saw."""

import argparse
import json
import random
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from models.common import cache, export, parallel
from models.labelling import grading
from models.labelling.dataset import key
from models.summarizer import datasets
from models.summarizer.datasets import Example
from screentell.inference.manifest import SHIPPED
from screentell.inference.networks.words import Words
from screentell.schema.summary import Style
from screentell.stopwatch import Stopwatch
from screentell.summaries import evidence, vocabulary
from screentell.summaries.evidence import Candidate
from screentell.summaries.verifier import INTERCEPT, Verdict, Verifier, Weights
from screentell.summaries.writers.base import Phrase, Prompt
from screentell.summaries.writers.t5 import T5Writer

GRADES = ("right", "vague", "wrong")


@dataclass(frozen=True)
class Config:
    # The inverse of the penalty on the weights.
    regularization: float = 0.15
    cost_of_wrong: float = 1.0
    # A written phrase that is less likely than this to be right comes after every quotation.
    least_written: float = 0.7
    # With a quotation that is this likely to be right, the writer is not asked.
    sure_quotation: float = 0.7
    low_confidence: float = 0.5
    # How much a phrase that was made wrong on purpose counts, beside one that was graded.
    spoiled_weight: float = 1.0
    folds: int = 5

    @property
    def thresholds(self) -> dict[str, float]:
        names = ("cost_of_wrong", "least_written", "sure_quotation", "low_confidence")
        return {name: getattr(self, name) for name in names}


@dataclass(repr=False)
class Case:
    example: Example
    graded: list[tuple[Candidate, str]]
    spoiled: list[Candidate]


def fit(cases: list[Case], config: Config) -> Weights:
    weights: Weights = {}
    rows = [(candidate, grade, 1.0) for case in cases for candidate, grade in case.graded]
    rows += [(candidate, "wrong", config.spoiled_weight) for case in cases for candidate in case.spoiled]
    for source in sorted({row[0].source for row in rows}):
        candidates, grades, counts = zip(*(row for row in rows if row[0].source == source), strict=True)
        vectorizer = DictVectorizer()
        found = vectorizer.fit_transform([candidate.evidence for candidate in candidates])
        model = LogisticRegression(C=config.regularization, max_iter=2000)
        model.fit(found, list(map(GRADES.index, grades)), counts)
        columns = np.vstack([model.coef_.T, model.intercept_]).round(4).tolist()
        weights[source] = dict(zip([*vectorizer.feature_names_, INTERCEPT], map(tuple, columns), strict=True))
    return weights


def cross_validate(cases: list[Case], config: Config) -> list[tuple[Verdict, str]]:
    """Each screen's chosen phrase and its grade, by a verifier that was fitted without the screen's app."""
    chosen = []
    for inside, outside in GroupKFold(config.folds).split(cases, groups=[case.example.app for case in cases]):
        verifier = Verifier(fit([cases[at] for at in inside], config), config.thresholds)
        for case in (cases[at] for at in outside):
            found = [candidate for candidate, _ in case.graded]
            quotations = [candidate for candidate in found if candidate.source != "written"]
            best = verifier.rank(quotations if verifier.settles(quotations) else found)[0]
            chosen.append((best, next(grade for candidate, grade in case.graded if candidate is best.candidate)))
    return chosen


def shares(grades: list[str]) -> str:
    counts = Counter(grades)
    return ", ".join(f"{counts[grade] / max(1, len(grades)):.0%} {grade}" for grade in GRADES) + f" of {len(grades)}"


def phrases_of(example: Example, writer: T5Writer, folder: Path) -> list[Phrase]:
    screen = example.screen("screenshot")

    def write() -> list[Phrase]:
        return writer.write([Prompt(screen, Style.PLAIN)], Stopwatch())[0]

    name = cache.digest(repr((example.id, screen.title, [e.label for e in screen.elements])).encode())
    return cache.cached(folder / "phrases" / writer.version, name, write) if evidence.is_writable(screen) else []


def weighed(example: Example, phrases: list[Phrase], words: Words) -> list[Candidate]:
    found = evidence.Evidence(example.screen("screenshot"), example.highlights["screenshot"], words)
    return found.written(phrases) + found.quotations()


def spoiled(example: Example, own: Phrase, other: Phrase, words: Words, rng: random.Random) -> list[Candidate]:
    """Another screen's phrase, and its own with a noun of that one, each as if the writer were just as sure of it."""
    shown = vocabulary.stems(vocabulary.screen_text(example.screen("screenshot")))
    # The first word names the kind of screen.
    named = [word for word in vocabulary.content_words(own.text)[1:] if vocabulary.stem(word) in shown]
    foreign = [word for word in vocabulary.content_words(other.text)[1:] if vocabulary.stem(word) not in shown]
    if not named or not foreign:
        return []
    texts = [other.text, own.text.lower().replace(rng.choice(named), rng.choice(foreign), 1)]
    return [weighed(example, [replace(own, text=text)], words)[0] for text in texts]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--model-dir", type=Path, default=SHIPPED)
    args, config, runtime = parser.parse_args(), Config(), parallel.runtime()

    writer, words = T5Writer(runtime), Words(runtime)
    examples = [
        example for example in datasets.load(args.data, args.cache, ["validation"], Style.PLAIN) if example.label
    ]
    examples = [example for example in examples if grading.may_quote(example.label)]
    written = parallel.each(lambda example: phrases_of(example, writer, args.cache), examples, "writing")
    proposed = [(e, weighed(e, phrases, words)) for e, phrases in zip(examples, written, strict=True)]
    sheets = args.cache / "grading/validation"
    if count := grading.ask([(e.label, e.screenshot, [c.text for c in found]) for e, found in proposed], sheets):
        print(f"{count} screens have phrases with no grade, which are left out. Their sheets are in {sheets}.")
    grades = grading.load()
    rng, firsts, cases = random.Random(0), [phrases[0] for phrases in written if phrases], []
    for (example, found), phrases in zip(proposed, written, strict=True):
        if graded := [(c, grade) for c in found if (grade := grades.get(key(example.label), {}).get(c.text))]:
            made = spoiled(example, phrases[0], rng.choice(firsts), words, rng) if phrases else []
            cases.append(Case(example, graded, made))
    if not cases:
        parser.exit(1, "No phrase has a grade yet.\n")

    for source in ("written", "titled", "showing"):
        first = [next((grade for c, grade in case.graded if c.source == source), None) for case in cases]
        print(f"first {source} phrase: {shares([grade for grade in first if grade])}")
    trials = {"cost_of_wrong": (0, 0.5, 1, 2, 3), "spoiled_weight": (0, 0.1, 0.3, 1), "sure_quotation": (0.5, 0.7, 1)}
    for name, values in trials.items():
        for value in values:
            chosen = cross_validate(cases, replace(config, **{name: value}))
            sure = shares([grade for verdict, grade in chosen if verdict.right >= 0.8])
            print(f"{name} {value}: {shares([grade for _, grade in chosen])}; at 0.8 or more, {sure}")
    export.save(
        "verifier",
        {"weights.json": json.dumps(fit(cases, config), indent=0).encode()},
        training_data=f"{sum(len(case.graded) for case in cases)} model-graded phrases for {len(cases)} screens, "
        f"written by {writer.version}.",
        command="make train-verifier",
        config={"thresholds": config.thresholds},
        model_dir=args.model_dir,
    )


if __name__ == "__main__":
    main()
