"""From several raters' answers to the likeliest truth, and to how reliable each rater is."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from demeanor.core.arrays import Array, softmax

ROUNDS = 30
PRIOR_ANSWERS = 10  # a rater starts out as typical, with the weight of this many answers


@dataclass(frozen=True)
class Answers:
    """A value for each answer. Items, raters and labels are numbered from 0."""

    items: Array
    raters: Array
    values: Array
    shape: tuple[int, int]  # how many items and raters there are
    classes: int = 0  # none if the values are ratings

    def per_item(self, values: Array | None = None) -> Array:
        return np.bincount(self.items, values, self.shape[0])

    def per_rater(self, values: Array | None = None) -> Array:
        return np.bincount(self.raters, values, self.shape[1])


@dataclass(frozen=True)
class Consensus:
    truth: Array  # by item
    doubt: Array  # by item: the chance that a label is wrong, or a rating's standard error
    agreed: Array  # by answer: how much it agrees with the other raters' consensus
    possible: Array | float = 1.0  # and how much it could have

    def record(self, answers: Answers) -> tuple[Array, Array]:
        """Each rater's hits and tries, on the items that others have answered too."""
        checked = answers.per_item()[answers.items] > 1
        hits = answers.per_rater(self.agreed * checked).clip(0)
        return hits, answers.per_rater(self.possible * checked)


def _labels(answers: Answers) -> Consensus:
    """Dawid and Skene's model, with each rater's confusions drawn toward the typical ones."""
    given = np.eye(answers.classes)[answers.values]
    votes = np.stack([answers.per_item(column) for column in given.T], 1)
    belief = (votes + 1e-3) / (votes + 1e-3).sum(1, keepdims=True)
    for _ in range(ROUNDS):
        counts = np.zeros((answers.shape[1], answers.classes, answers.classes))  # said, true
        np.add.at(counts, (answers.raters, answers.values), belief[answers.items])
        typical = counts.sum(0) + np.eye(answers.classes) + 0.1
        counts += PRIOR_ANSWERS * typical / typical.sum(0)
        evidence = np.log(counts / counts.sum(1, keepdims=True))[answers.raters, answers.values]
        total = np.stack([answers.per_item(column) for column in evidence.T], 1)
        total += np.log(belief.sum(0) + 1)
        belief = softmax(total)
    others = softmax(total[answers.items] - evidence)
    # Each class counts alike, or a rater who always gives the commonest label would look best.
    worth = 1 / (others.mean(0) + 0.02) / answers.classes
    return Consensus(belief.argmax(1), 1 - belief.max(1), (others * given) @ worth, others @ worth)


def _ratings(answers: Answers) -> Consensus:
    """Each rater answers bias + gain x truth + noise, so a guesser counts for nothing."""
    rater, values = answers.raters, answers.values - answers.values.mean()
    count, spread = answers.per_rater() + PRIOR_ANSWERS, values.var() + 1e-9
    bias, gain, noise = np.zeros(len(count)), np.ones(len(count)), np.full(len(count), spread / 2)
    varies = spread / 2
    for _ in range(ROUNDS):
        own = (gain / noise)[rater] * (values - bias[rater]), (gain**2 / noise)[rater]
        evidence, precision = answers.per_item(own[0]), answers.per_item(own[1]) + 1 / varies
        truth, unsure = (evidence / precision)[answers.items], 1 / precision[answers.items]
        varies = np.mean(truth**2 + unsure)
        bias = answers.per_rater(values - gain[rater] * truth) / count
        shared = answers.per_rater((values - bias[rater]) * truth) + PRIOR_ANSWERS * varies
        gain = shared / (answers.per_rater(truth**2 + unsure) + PRIOR_ANSWERS * varies)
        gain /= np.average(gain, weights=1 - PRIOR_ANSWERS / count)  # the typical rater's scale
        errors = (values - bias[rater] - gain[rater] * truth) ** 2 + gain[rater] ** 2 * unsure
        noise = (answers.per_rater(errors) + PRIOR_ANSWERS * errors.mean()) / count + 1e-9 * spread
    others = (evidence[answers.items] - own[0]) / (precision[answers.items] - own[1])
    # Summed over a rater, these give Lin's concordance, which neither flat nor wild answers reach.
    agreed, possible = 2 * values * others / spread, (values**2 + others**2) / spread
    best = evidence / precision
    doubt = np.sqrt(_unrest(answers, errors / noise[rater], np.abs(best)) / precision)
    return Consensus(best + answers.values.mean(), doubt, agreed, possible)


def _unrest(answers: Answers, misfits: Array, extreme: Array) -> Array:
    """How much more than usual each item's answers scatter. On most scales, extreme ones do."""
    extreme = extreme - extreme[answers.items].mean()
    given = extreme[answers.items]
    expected = (1 + extreme * (given @ misfits) / (given @ given + 1e-9)).clip(0.2)
    count = answers.per_item()
    return np.where(count, (answers.per_item(misfits) + 3 * expected) / (count + 3), np.inf)


def consensus(answers: Answers) -> Consensus:
    return _labels(answers) if answers.classes else _ratings(answers)


def agreement(answers: Answers) -> float:
    """Krippendorff's alpha, nominal or interval. NaN if no item has two answers, or all agree."""
    paired = answers.per_item()[answers.items] > 1
    points = np.eye(answers.classes)[answers.values] if answers.classes else answers.values[:, None]
    points, items = points[paired], answers.items[paired]
    if not len(points) or not (expected := points.var(0, ddof=1).sum()):
        return float("nan")
    sizes = np.bincount(items)[items]
    means = np.stack([np.bincount(items, column)[items] / sizes for column in points.T], 1)
    return float(1 - np.mean(np.square(points - means).sum(1) * sizes / (sizes - 1)) / expected)


def asks(
    answers: Answers, found: Consensus, rng: np.random.Generator
) -> Iterator[tuple[int, Array]]:
    """The most doubtful items first, each with those who have not answered it, best first.

    Raters are ranked by Thompson sampling, so the little-known ones get their turn.
    """
    hits, tries = found.record(answers)
    counts = answers.per_item()
    starts, by_item = np.cumsum(counts) - counts, answers.raters[np.argsort(answers.items)]
    for item in np.lexsort((rng.random(len(counts)), -found.doubt, counts > 0)).tolist():
        ranked = np.argsort(-rng.beta(1 + hits, 1 + np.maximum(tries - hits, 0)))
        yield item, ranked[~np.isin(ranked, by_item[starts[item] :][: counts[item]])]
