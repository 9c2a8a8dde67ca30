"""Sensors' signals, whatever file they came from."""

import math
import re
from dataclasses import dataclass
from typing import Literal

import numpy as np

from demeanor.core.arrays import Array

Kind = Literal["ecg", "pulse", "heart_rate", "skin", "eeg"]
_NAMES: dict[Kind, str] = {
    "ecg": r"e[ck]g.*",
    "pulse": r"(bvp|ppg|pleth).*|pulse",
    "heart_rate": r"(hr|heartrate|pulserate)(bpm)?|bpm",
    "skin": r"(eda|gsr|skinconductance)(us|μs|conductance|raw)?|scl?",
    "eeg": r"eeg.*|(raw)?(fp|af|fc|ft|cp|tp|po|f|c|t|p|o)(z|\d\d?)",
}
KNOWN = "ECG, PPG or BVP, heart_rate, EDA or GSR, or an EEG electrode such as AF7"


def kind_of(name: str) -> Kind | None:
    plain = re.sub(r"[(\[].*|[\W_]", "", name.casefold())
    return next((kind for kind, pattern in _NAMES.items() if re.fullmatch(pattern, plain)), None)


@dataclass(frozen=True)
class Signal:
    kind: Kind
    values: Array  # evenly sampled, with NaN in gaps
    rate: float
    start: float = 0.0  # seconds into the recording

    @property
    def end(self) -> float:
        return self.start + len(self.values) / self.rate

    @classmethod
    def sampled(cls, kind: Kind, times: Array, values: Array) -> "Signal":
        """From samples at rising times, which may be rounded, and may have gaps."""
        steps = np.diff(times)
        longest = max(0.1, 4 * np.median(steps))
        rate = 1 / steps[steps <= longest].mean()
        grid = times[0] + np.arange(math.floor((times[-1] - times[0]) * rate + 1e-6) + 1) / rate
        in_gap = (
            steps[(np.searchsorted(times, grid, "right") - 1).clip(0, len(steps) - 1)] > longest
        )
        return cls(kind, np.where(in_gap, np.nan, np.interp(grid, times, values)), rate, times[0])


@dataclass(frozen=True)
class Signals:
    signals: list[Signal]
    started: float | None  # seconds since 1970, if the file says so beyond doubt of time zone

    @property
    def duration(self) -> float:
        return max(signal.end for signal in self.signals)

    def of(self, *kinds: Kind) -> list[Signal]:
        return [signal for kind in kinds for signal in self.signals if signal.kind == kind]
