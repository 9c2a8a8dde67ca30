"""Stress, from how the body's measures differ from the same person's at rest."""

import numpy as np
from scipy.ndimage import uniform_filter1d

from demeanor.core.arrays import Array, sigmoid
from demeanor.core.span import Span
from demeanor.models.runtime import read_card
from demeanor.sensors.measures import Columns

WINDOW, LATELY = 121, 300  # seconds
LEAST_REST = 20  # usable seconds of a measure at rest
# Each measure, what is added to it before its logarithm is taken, and a large change in that.
MEASURES = {
    "heart_rate": (0, 0.1), "heart_variability": (5, 0.3), "pulse_height": (1e-6, 0.3),
    "skin_conductance": (0.05, 0.2), "skin_responses": (2, 1), "skin_activity": (0.002, 0.5),
}  # fmt: skip


def _smooth(values: Array, window: int, back: int = 0) -> Array:
    known = uniform_filter1d(1.0 * np.isfinite(values), window, origin=back)
    total = uniform_filter1d(np.nan_to_num(values), window, origin=back)
    return np.where(known > 0.15, total / np.maximum(known, 1e-9), np.nan)


def features(columns: Columns, rest: Span) -> Array:
    """(seconds, features), NaN where unknown. Nothing in them tells the time into the recording."""
    resting = (columns["time"] >= rest.start) & (columns["time"] < rest.end)
    missing = np.full(len(resting), np.nan)
    found = []
    for name, (floor, large) in MEASURES.items():
        values = np.log(columns.get(name, missing) + floor) / large
        known = values[resting & np.isfinite(values)]
        found.append(
            _smooth(values - known.mean(), WINDOW) if len(known) >= LEAST_REST else missing
        )
    # Skin drifts as it warms under a band, so the change since the last minutes tells more.
    lately = [now - _smooth(now, LATELY, (LATELY - 1) // 2) for now in found]
    level = found[list(MEASURES).index("skin_conductance")]
    rising = 200 * _smooth(np.diff(level, prepend=np.nan), WINDOW)
    return np.tanh(np.stack([*found, *lately, rising], 1))


def stress(columns: Columns, rest: Span) -> Array:
    """From 0 to 1, where heart rate or skin conductance is usable now and was at rest."""
    card, changes = read_card("stress"), features(columns, rest)
    told = [
        np.isfinite(changes[:, list(MEASURES).index(name)] + columns.get(name, np.nan))
        for name in ("heart_rate", "skin_conductance")
    ]
    chances = sigmoid(np.nan_to_num(changes) @ card["weights"] + card["bias"])
    return np.where(np.any(told, 0), chances, np.nan)
