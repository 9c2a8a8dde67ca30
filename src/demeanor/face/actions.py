"""Action unit intensities: movement away from a person's own resting face."""

import numpy as np

from demeanor.core.arrays import Array
from demeanor.face.shape import UNITS

BLINK_RATE = 15  # frames a second; a blink falls between the frames of a slower rate
_NOISE = 0.25  # the mesh's jitter, which is no movement
_TYPICAL_WEIGHT = 1.0  # how many resting frames the typical face counts for
_LIPS, _SMILE = UNITS.index("AU25"), UNITS.index("AU12")


def resting(measures: Array, neutral: Array) -> Array:
    """A person's resting measures, from frames that read neutral and have the lips together.

    Someone who never rests is measured against the typical face (all zeros), so that an
    expression held throughout is not taken for their rest.
    """
    calm = (neutral > 0.5) & (measures[:, _SMILE] < 2.5)
    if len(measures) < 3 or not calm.any():
        return np.zeros(len(UNITS))
    lips = measures[:, _LIPS]
    calm &= lips <= np.quantile(lips[calm], 0.4)
    rest = np.median(measures[calm], axis=0) * calm.sum() / (calm.sum() + _TYPICAL_WEIGHT)
    rest[_LIPS] = min(rest[_LIPS], 0)  # parted lips are never rest
    return rest


def intensities(measures: Array, rest: Array, rate: float) -> dict[str, Array]:
    """Each unit from 0 to 5, from measures that were taken `rate` times a second."""
    units = dict(zip(UNITS, (measures - rest - _NOISE).clip(0, 5).T, strict=True))
    if rate < BLINK_RATE:
        units["AU45"] = np.full(len(measures), np.nan)
    return units


def columns(measures: Array, rest: Array, rate: float) -> dict[str, Array]:
    """The face table's units, and its intensity: the three strongest that talking does not move."""
    units = intensities(measures, rest, rate)
    telling = np.sort([units[name] for name in UNITS if name not in ("AU25", "AU26", "AU45")], 0)
    named = {f"{name}_r": values.round(2) for name, values in units.items()}
    return {"intensity": telling[-3:].mean(0) / 6, **named}
