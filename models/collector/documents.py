"""Made-up files for the programs to open, and words to type."""

import random
import sqlite3
from contextlib import closing
from pathlib import Path

WORDS = (Path(__file__).parent / "pages/words.js").read_text().split("`")[1].split()


def phrase(rng: random.Random, most: int = 3) -> str:
    text = " ".join(rng.choices(WORDS, k=rng.randint(1, most)))
    return text.capitalize() if rng.random() < 0.4 else text


def write(home: Path, rng: random.Random) -> None:
    for parent in [home / "Documents", *(home / "Documents" / word.capitalize() for word in rng.sample(WORDS, 12))]:
        for word in rng.sample(WORDS, rng.randint(4, 14)):
            (parent / word.capitalize()).mkdir(parents=True, exist_ok=True)
        for word in rng.sample(WORDS, rng.randint(5, 50)):
            (parent / f"{word}.{rng.choice(['txt', 'csv', 'md', 'py'])}").write_text(phrase(rng))
    for name in ("notes.txt", "report.txt"):
        (home / name).write_text("".join(phrase(rng, 11) + rng.choice(["\n", "\n", ".\n\n"]) for _ in range(200)))
    rows = [(phrase(rng, 1), phrase(rng, 1), rng.randrange(900), phrase(rng, 1), rng.randrange(99)) for _ in range(200)]
    (home / "table.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    with closing(sqlite3.connect(home / "table.db")) as database, database:
        database.execute("create table items (name, place, price, note, stock)")
        database.executemany("insert into items values (?, ?, ?, ?, ?)", rows)
