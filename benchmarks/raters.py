"""Consensus and the bandit, on two crowd tables with gold answers.

python benchmarks/raters.py --data CORPORA
"""

from itertools import islice

import numpy as np
from arguments import run_parts

from demeanor.raters.consensus import Answers, asks, consensus

ASKED, ROUNDS, RUNS = 3, 10, 40  # answers an item, fits for each of those, and simulated studies


def read(folder, classes):
    questions, workers, values = np.loadtxt(folder / "answer.csv", str, delimiter=",", skiprows=1).T
    gold = dict(np.loadtxt(folder / "truth.csv", str, delimiter=",", skiprows=1))
    (names, items), (everyone, raters) = (
        np.unique(c, return_inverse=True) for c in (questions, workers)
    )
    answers = Answers(
        items,
        raters,
        values.astype(int if classes else float),
        (len(names), len(everyone)),
        classes,
    )
    return answers, np.array([gold[name] for name in names], float)


def part(answers, rows):
    return Answers(
        answers.items[rows],
        answers.raters[rows],
        answers.values[rows],
        answers.shape,
        answers.classes,
    )


def plain(answers, rng):
    """The majority, with ties drawn by lot, or the mean."""
    if not answers.classes:
        return answers.per_item(answers.values) / answers.per_item()
    votes = np.stack([answers.per_item(answers.values == c) for c in range(answers.classes)], 1)
    return (votes + rng.random(votes.shape) / 2).argmax(1)


def by_bandit(answers, rng):
    """As a user would: do the top of `next.csv`, with raters who can answer, and run it again."""
    rows = {pair: row for row, pair in enumerate(zip(answers.items, answers.raters, strict=True))}
    size = answers.shape[0] // ROUNDS
    chosen = [rng.choice(np.flatnonzero(answers.items == item)) for item in range(size)]
    while room := ASKED * answers.shape[0] - len(chosen):
        known = part(answers, chosen)
        able = (
            [rows[item, rater] for rater in raters if (item, rater) in rows]
            for item, raters in asks(known, consensus(known), rng)
        )
        chosen += islice((some[0] for some in able if some), min(size, room))
    return chosen


def at_random(answers, rng):
    items = (np.flatnonzero(answers.items == item) for item in range(answers.shape[0]))
    return np.concatenate([rng.permutation(rows)[:ASKED] for rows in items])


def report(name, split, answers, gold):
    def score(found):
        errors = (found - gold)[int(split == "test") :: 2]  # every other gold answer is for tuning
        return np.mean(errors == 0) if answers.classes else np.sqrt(np.mean(errors**2))

    rng = np.random.default_rng(0)
    simple = np.mean([score(plain(answers, rng)) for _ in range(RUNS)])
    print(f"{name}: consensus {score(consensus(answers).truth):.3f}, majority or mean {simple:.3f}")
    for choose in by_bandit, at_random:
        scores = [score(consensus(part(answers, choose(answers, rng))).truth) for _ in range(RUNS)]
        error = np.std(scores) / np.sqrt(RUNS)
        print(f"  {choose.__name__}: {np.mean(scores):.3f} ± {error:.3f}")


def faces(data, split):
    report("faces, accuracy", split, *read(data / "tables/raters/face_sentiment", 4))


def headlines(data, split):
    report("headlines, RMS error", split, *read(data / "tables/raters/snow2008_affect", 0))


if __name__ == "__main__":
    run_parts(__doc__, faces, headlines)
