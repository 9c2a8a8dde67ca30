"""Stress, heart rate and EEG bands on unseen people.

python benchmarks/body.py --data CORPORA [wrist] [eeg]
"""

import numpy as np
from arguments import run_parts
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from demeanor.sensors.body import Sensors
from demeanor.sensors.measures import BANDS
from demeanor.training.recipes.stress import subjects


def wrist(data, split):
    pairs, errors = [], []
    for folder, times, labels in subjects(data, test=split == "test"):
        body = Sensors(folder)
        table, [device] = body.table, body.signals.of("heart_rate")
        stress = np.interp(times - body.signals.started, table["time"], table["stress"])
        pairs.append(np.c_[labels, stress][~np.isnan(stress)])
        own = np.interp(table["time"], device.start + np.arange(len(device.values)), device.values)
        errors.append(np.abs(table["heart_rate"] - own))
    errors, each = np.concatenate(errors), [roc_auc_score(*pair.T) for pair in pairs]
    pooled = np.concatenate(pairs)
    print(f"stress, {len(pairs)} people, {len(pooled) / len(errors):.0%} of seconds: AUC")
    print(f"  {roc_auc_score(*pooled.T):.3f} pooled, {np.mean(each):.3f} by person")
    print(f"pulse off by {np.nanmedian(errors):.1f} in the {np.isfinite(errors).mean():.0%} usable")


def eeg(data, _):
    rows = []
    for path in sorted((data / "muse-eeg").glob("*.csv")):
        person, state, _ = path.stem.split("-")
        if state != "neutral":
            table = Sensors(path).table
            bands = np.column_stack([table[f"eeg_{band}"] for band in BANDS])
            rows += [(row, state == "relaxed", person) for row in bands if np.isfinite(row).all()]
    bands, relaxed, people = map(np.array, zip(*rows, strict=True))
    folds = {"groups": people, "cv": LeaveOneGroupOut(), "method": "decision_function"}
    said = cross_val_predict(LogisticRegression(), bands, relaxed, **folds)
    print(f"relaxed against concentrating, each of 4 people left out in turn, {len(said)} seconds:")
    print(
        f"  AUC {roc_auc_score(relaxed, said):.3f}, accuracy {np.mean((said > 0) == relaxed):.1%}"
    )


if __name__ == "__main__":
    run_parts(__doc__, wrist, eeg)
