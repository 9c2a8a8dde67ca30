"""The stress model: a logistic regression on Stress-Predict. Every third subject is for tests."""

import json
import logging
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_score

from demeanor.core.arrays import Array
from demeanor.sensors.body import REST
from demeanor.sensors.measures import measure
from demeanor.sensors.readers import read_signals
from demeanor.sensors.stress import features

log = logging.getLogger(__name__)


def subjects(data: Path, *, test: bool) -> Iterator[tuple[Path, Array, Array]]:
    """Each one's folder, and for each labelled second its time since 1970 and its label."""
    corpus = data / "stress-predict"
    table = corpus / "Processed_data" / "Improved_All_Combined_hr_rsp_binary.csv"
    rows = np.loadtxt(table, delimiter=",", skiprows=1, usecols=(0, 3, 4))
    for number in np.unique(rows[:, 0]).astype(int):
        if (number % 3 == 0) == test:
            _, times, labels = rows[rows[:, 0] == number].T
            yield corpus / "Raw_data" / f"S{number:02}", times, labels


def train(data: Path, work: Path, out: Path) -> None:
    parts = []
    for number, (folder, times, labels) in enumerate(subjects(data, test=False)):
        signals = read_signals(folder)
        changes, at = features(measure(signals), REST), (times - signals.started).astype(int)
        kept = (at >= 0) & (at < len(changes))
        parts.append(np.c_[changes[at[kept]], labels[kept], np.full(kept.sum(), number)][::5])
    rows = np.nan_to_num(np.concatenate(parts))
    inputs, labels, people = rows[:, :-2], rows[:, -2], rows[:, -1]
    model = LogisticRegression(C=0.002)
    scores = cross_val_score(
        model, inputs, labels, groups=people, cv=GroupKFold(6), scoring="roc_auc"
    )
    log.info("AUC on held-out training subjects: %.3f", scores.mean())
    model.fit(inputs, labels)
    card = {"weights": model.coef_[0].round(3).tolist(), "bias": round(model.intercept_[0], 3)}
    (out / "stress.json").write_text(json.dumps(card) + "\n")
