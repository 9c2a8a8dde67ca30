"""Scoring a model on a corpus."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from demeanor.core.arrays import Array
from demeanor.core.errors import DemeanorError
from demeanor.core.labels import LABEL_OF
from demeanor.training import metrics
from demeanor.training.corpora.items import Item
from demeanor.training.scoring import Prediction

MOST_GROUPS = 20  # a column with more values than this is no grouping
Predictions = Sequence[Prediction | None]


def scored(items: Sequence[Item[Any]], corpus: str) -> list[Item[Any]]:
    """The items with one right answer: a majority of votes, or a single label."""
    if corpus == "goemotions":  # scored on all its labels at once
        return list(items)
    return [
        i
        for i in items
        if not i.labels or (i.labels[i.label] > 0.5 and sum(i.labels.values()) < 1.001)
    ]


def classes_of(items: Sequence[Item[Any]]) -> list[str]:
    return sorted({label for item in items for label, share in item.labels.items() if share > 0})


def _people(items: Sequence[Item[Any]]) -> Array:
    return np.array([item.person or str(at) for at, item in enumerate(items)])


def _chances(predictions: Predictions, classes: Sequence[str]) -> Array:
    return np.array(
        [[p.chances.get(name, 0) if p else 0 for name in classes] for p in predictions], float
    )


def _one_label(items: Sequence[Item[Any]], predictions: Predictions, read: Array) -> dict[str, Any]:
    told = {name for prediction in predictions if prediction for name in prediction.chances}
    labels = [
        item.label if item.label in told else LABEL_OF.get(item.label, item.label) for item in items
    ]
    # The model chooses among the corpus's classes; with fewer than three, among all of its own.
    classes = sorted({*labels, *(told if len(set(labels)) < 3 else ())})
    chances = _chances(predictions, classes)
    chances /= np.maximum(chances.sum(1, keepdims=True), 1e-9)
    truth, said = np.searchsorted(classes, labels), np.where(read, chances.argmax(1), -1)
    matrix, right = metrics.confusion(truth, said, len(classes)), truth == said
    sure = np.array([bool(p and not p.reading.uncertain) for p in predictions])
    ranked = right[np.argsort(-chances.max(1), kind="stable")]
    return {
        "scores": metrics.with_intervals(
            lambda rows: metrics.class_scores(
                metrics.confusion(truth[rows], said[rows], len(classes))
            ),
            _people(items),
        ),
        "recall": {
            name: round(row[at] / row.sum(), 4)
            for at, (name, row) in enumerate(zip(classes, matrix, strict=True))
            if row.any()
        },
        "calibration_error": round(metrics.calibration_error(chances.max(1)[read], right[read]), 4),
        "not_uncertain": {
            "share": round(sure.mean(), 4),
            "accuracy": round(right[sure].mean(), 4) if sure.any() else None,
        },
        "accuracy_by_coverage": {
            f"{n}%": round(ranked[: max(1, len(ranked) * n // 100)].mean(), 4)
            for n in (100, 80, 60, 40, 20)
        },
        "classes": classes,
        "confusion": matrix.tolist(),
        "right": right,
    }


def _several_labels(items: Sequence[Item[Any]], predictions: Predictions) -> dict[str, Any]:
    classes = classes_of(items)
    if not any(p and p.own for p in predictions):
        raise DemeanorError("this model has no head for GoEmotions' 28 classes")
    truth = np.array([[name in item.labels for name in classes] for item in items])
    said = _chances(predictions, classes) >= 0.5
    return {
        "scores": metrics.with_intervals(
            lambda rows: metrics.multilabel_scores(truth[rows], said[rows]), _people(items)
        )
    }


def _ratings(items: Sequence[Item[Any]], predictions: Predictions) -> dict[str, Any]:
    scores: dict[str, Any] = {}
    for rating, ours in ("valence", "valence"), ("arousal", "arousal"), ("intensity", "arousal"):
        pairs = [
            (i, p) for i, p in zip(items, predictions, strict=True) if p and rating in i.ratings
        ]
        if len(pairs) > 2:
            values = np.array([(i.ratings[rating], getattr(p.reading, ours)) for i, p in pairs])
            found = metrics.with_intervals(
                lambda rows, values=values: metrics.rating_scores(*values[rows].T),  # type: ignore[misc]
                _people([item for item, _ in pairs]),
            )
            scores |= {
                f"{rating}_{name}": score
                for name, score in found.items()
                if rating == ours or name == "r"
            }
    return scores


def _by_group(
    items: Sequence[Item[Any]], predictions: Predictions, right: Array | None
) -> dict[str, Any]:
    groups: dict[str, Any] = {}
    for column in sorted({name for item in items for name in item.groups}):
        values = np.array([item.groups.get(column, "") for item in items])
        for value in np.unique(values).tolist() if len(set(values)) <= MOST_GROUPS else ():
            rows = np.flatnonzero(values == value).tolist()
            said = Counter(p.reading.emotion for at in rows if (p := predictions[at]))
            groups[f"{column}: {value}"] = {
                "items": len(rows),
                "read": round(said.total() / len(rows), 4),
                "accuracy": None if right is None else round(right[rows].mean(), 4),
                "label_shares": {
                    label: round(n / said.total(), 3) for label, n in said.most_common()
                },
            }
    return groups


def evaluate(items: Sequence[Item[Any]], predictions: Predictions, corpus: str) -> dict[str, Any]:
    """Every score that the items' labels and ratings allow. An unread item counts as wrong."""
    read = np.array([prediction is not None for prediction in predictions])
    if not read.any():
        raise DemeanorError(f"{corpus}: nothing could be read in any of its {len(items)} items")
    report: dict[str, Any] = {
        "corpus": corpus,
        "items": len(items),
        "unread": int((~read).sum()),
        "scores": {},
    }
    if corpus == "goemotions":
        report |= _several_labels(items, predictions)
    elif all(item.labels for item in items):
        report |= _one_label(items, predictions, read)
    report["scores"] |= _ratings(items, predictions)
    report["groups"] = _by_group(items, predictions, report.pop("right", None))
    return report
