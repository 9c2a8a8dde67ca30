"""Scores of predictions against labels, with intervals that resample people."""

from collections.abc import Callable
from typing import Any

import numpy as np

from demeanor.core.arrays import Array

RESAMPLES = 500
Scores = dict[str, float]


def confusion(truth: Array, said: Array, classes: int) -> Array:
    """(true, said). The last column counts items in which there was nothing to read (-1)."""
    cells = truth * (classes + 1) + said % (classes + 1)
    return np.bincount(cells, minlength=classes * (classes + 1)).reshape(classes, -1)


def _f1(hits: Array, true: Array, said: Array) -> Array:
    return 2 * hits / np.maximum(true + said, 1)


def class_scores(matrix: Array) -> Scores:
    hits, true = matrix.diagonal(), matrix.sum(1)
    f1 = _f1(hits, true, matrix.sum(0)[:-1])
    return {
        "accuracy": hits.sum() / true.sum(),
        "mean_recall": (hits[true > 0] / true[true > 0]).mean(),
        "macro_f1": f1[true > 0].mean(),
        "weighted_f1": np.average(f1, weights=true),
    }


def multilabel_scores(truth: Array, said: Array) -> Scores:
    return {"macro_f1": _f1((truth & said).sum(0), truth.sum(0), said.sum(0)).mean()}


def rating_scores(truth: Array, said: Array) -> Scores:
    """Pearson's correlation, and Lin's concordance, which also counts scale and offset."""
    shared = np.mean((truth - truth.mean()) * (said - said.mean()))
    return {
        "r": shared / (truth.std() * said.std() + 1e-12),
        "ccc": 2 * shared / (truth.var() + said.var() + (truth.mean() - said.mean()) ** 2 + 1e-12),
    }


def calibration_error(confidence: Array, right: Array, bins: int = 10) -> float:
    """Expected calibration error: how far confidence is from accuracy, on average over bins."""
    gaps = np.bincount(np.minimum(confidence * bins, bins - 1).astype(int), confidence - right)
    return float(np.abs(gaps).sum() / len(confidence))


def with_intervals(score: Callable[[Array], Scores], people: Array) -> dict[str, Any]:
    """Each score over all rows, with its 95% interval. One person's rows are drawn together."""
    names, owner = np.unique(people, return_inverse=True)
    if len(names) < 3:  # too few to resample, so the interval only speaks of these people
        owner = np.arange(len(people))
    rng, rows, count = np.random.default_rng(0), np.arange(len(people)), owner.max() + 1
    draws = [
        score(np.repeat(rows, np.bincount(rng.integers(count, size=count), minlength=count)[owner]))
        for _ in range(RESAMPLES)
    ]
    return {
        name: {
            "value": round(float(value), 4),
            "interval": np.quantile([draw[name] for draw in draws], (0.025, 0.975))
            .round(4)
            .tolist(),
        }
        for name, value in score(rows).items()
    }
