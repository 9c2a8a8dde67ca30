"""Consensus and the bandit, on two crowd tables with gold answers.

python benchmarks/raters.py --data CORPORA
"""

import numpy as np
from arguments import run_parts

from demeanor.raters.consensus import Answers, consensus, draw_reliability

ASKED, REFIT, RUNS = 3, 20, 20  # answers an item, items between fits, and simulated studies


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


def study(answers, rng, *, bandit):
    """Each item in turn gets a few of the answers that the table has for it."""
    chosen = []
    for number, item in enumerate(rng.permutation(answers.shape[0])):
        if bandit and number and number % REFIT == 0:
            found = consensus(known := part(answers, chosen))
        wise = bandit and number >= REFIT
        draws = draw_reliability(known, found, rng) if wise else rng.random(answers.shape[1])
        rows = np.flatnonzero(answers.items == item)
        chosen += rows[np.argsort(-draws[answers.raters[rows]])[:ASKED]].tolist()
    return consensus(part(answers, chosen)).truth


def report(name, split, answers, gold):
    def score(found):
        errors = (found - gold)[int(split == "test") :: 2]  # every other gold answer is for tuning
        return np.mean(errors == 0) if answers.classes else np.sqrt(np.mean(errors**2))

    rng = np.random.default_rng(0)
    simple = np.mean([score(plain(answers, rng)) for _ in range(RUNS)])
    print(f"{name}: consensus {score(consensus(answers).truth):.3f}, majority or mean {simple:.3f}")
    for bandit in True, False:
        scores = [score(study(answers, rng, bandit=bandit)) for _ in range(RUNS)]
        error = np.std(scores) / np.sqrt(RUNS)
        print(f"  {'by bandit' if bandit else 'at random'}: {np.mean(scores):.3f} ± {error:.3f}")


def faces(data, split):
    report("faces, accuracy", split, *read(data / "tables/raters/face_sentiment", 4))


def headlines(data, split):
    report("headlines, RMS error", split, *read(data / "tables/raters/snow2008_affect", 0))


if __name__ == "__main__":
    run_parts(__doc__, faces, headlines)
