"""One person's sensors as a table by the second, alone or on a recording's clock."""

from functools import cached_property
from pathlib import Path

import numpy as np

from demeanor.core.errors import InputError
from demeanor.core.span import Span, clock_time
from demeanor.core.table import Table
from demeanor.sensors.measures import measure
from demeanor.sensors.readers import read_signals
from demeanor.sensors.stress import stress

REST = Span(0, 180)


class Sensors:
    """`rest` is on the sensors' own clock. They ran for `offset` seconds before any recording."""

    def __init__(self, path: Path, rest: Span | None = None, offset: float | None = None) -> None:
        self._path, self._rest, self._offset = path, rest, offset
        self.signals = read_signals(path)
        if rest and rest.start >= (end := self.signals.duration):
            raise InputError(path, f"ends at {clock_time(end)}, before the rest starts")

    @cached_property
    def table(self) -> Table:
        columns = measure(self.signals)
        columns["stress"] = stress(columns, self._rest or REST)
        return Table({}).changed(**columns)

    @property
    def notes(self) -> list[str]:
        rest = self._rest or REST
        stretch = f"{clock_time(rest.start)} to {clock_time(rest.end)} of the sensors"
        if np.isnan(self.table["stress"]).all():
            return [f"No stress is estimated: no usable heart or skin signal at rest, {stretch}."]
        if self._rest:
            return [f"Stress is measured against the rest from {stretch}."]
        return ["No rest was named, so the sensors' first three minutes serve as rest."]

    def aligned(
        self, recording: Path, started: float | None, duration: float | None
    ) -> tuple[Table, list[str]]:
        """`started` is when the recording says that it was made."""
        offset, how = self._offset, "the offset given"
        if offset is None:
            if started is None or self.signals.started is None:
                culprit = recording if started is None else self._path
                cause = "does not say when it began in universal time: align it with --offset"
                raise InputError(culprit, cause)
            offset = started - self.signals.started
            how = "the two files' clocks, which cameras often have wrong; --offset overrides them"
        if not -(duration or np.inf) < offset < self.signals.duration:
            cause = f"the recording would start {offset:.0f} s into it, so the two never overlap"
            raise InputError(self._path, f"{cause}: check --offset")
        note = f"The recording starts {offset:.1f} s into the sensors, by {how}."
        return self.table.changed(time=self.table["time"] - offset), [note, *self.notes]
