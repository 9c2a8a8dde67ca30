"""Timed rows by person, held as columns so that hours of them take little memory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from demeanor.core.arrays import Array
from demeanor.core.span import Span


@dataclass(frozen=True, eq=False)
class Table:
    """Columns by name, sorted by time. NaN is a value that cannot be measured.

    A column of vectors is working state: it is never written out.
    """

    columns: dict[str, Array] = field(
        default_factory=lambda: {name: np.zeros(0) for name in ("time", "person")}
    )

    @classmethod
    def joined(cls, tables: Sequence[Self]) -> Self:
        if not (tables := [table for table in tables if len(table)] or tables[:1]):
            return cls()
        whole = cls({name: np.concatenate([t[name] for t in tables]) for name in tables[0].columns})
        return whole.rows(np.argsort(whole["time"], kind="stable"))

    def __len__(self) -> int:
        return len(self["time"])

    def __getitem__(self, name: str) -> Array:
        return self.columns[name]

    @property
    def header(self) -> list[str]:
        return [name for name, column in self.columns.items() if column.ndim == 1]

    def records(self) -> Iterator[tuple[Any, ...]]:
        for start in range(0, len(self), 4096):
            yield from zip(
                *(self[n][start : start + 4096].tolist() for n in self.header), strict=True
            )

    def rows(self, chosen: Array | slice) -> Self:
        return type(self)({name: column[chosen] for name, column in self.columns.items()})

    def changed(self, **columns: Array) -> Self:
        """With these columns added or replaced, rounded as they are written."""
        rounded = {
            name: c.astype(float).round(4) if c.dtype.kind == "f" and c.ndim == 1 else c
            for name, c in columns.items()
        }
        return type(self)({**self.columns, **rounded})

    def of_person(self, person: str) -> Self:
        return self.rows(self["person"].astype(str) == person)

    def during(self, span: Span) -> Self:
        return self.rows(slice(*np.searchsorted(self["time"], (span.start, span.end))))
