"""A table of raters' answers, and the tables that are made from it."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np

from demeanor.core.arrays import Array
from demeanor.core.errors import InputError
from demeanor.core.labels import LABEL_OF
from demeanor.media.table import Row, folded, read_table
from demeanor.raters.consensus import Answers, agreement, asks, consensus

Kind = Literal["labels", "ratings"]
Rows = tuple[list[str], list[Sequence[Any]]]
MOST_CLASSES = 100
_COLUMNS = {
    "item": ["file", "clip", "question", "task", "stimulus"],
    "rater": ["worker", "annotator", "coder", "judge"],
    "label": ["emotion", "class", "category"],
    "rating": ["score", "valence", "arousal"],
    "answer": ["response", "value"],
}
_UNANSWERED = ("", "na", "n/a", "nan")


def _numbered(names: Sequence[str]) -> tuple[list[str], Array]:
    """The names as first spelled, whatever their letter case later, and the number of each."""
    first: dict[str, tuple[int, str]] = {}
    numbers = [first.setdefault(folded(name), (len(first), name))[0] for name in names]
    return [name for _, name in first.values()], np.array(numbers)


def _kind(rows: Sequence[Row], column: str) -> Kind:
    """Under a heading that does not say, words are labels, and many distinct numbers ratings."""
    if column != "answer":
        return "labels" if column == "label" else "ratings"
    try:
        values = {row.number(column) for row in rows}
    except InputError:
        return "labels"
    return "ratings" if len(values) > 10 or any(value % 1 for value in values) else "labels"


class Panel:
    """Where a rater answered an item twice, the later answer counts."""

    def __init__(self, path: Path, kind: Kind | None = None) -> None:
        rows = read_table(path, _COLUMNS, ["item", "rater"])
        wanted = (
            ("rating", "label", "answer") if kind == "ratings" else ("label", "rating", "answer")
        )
        if not (column := next((name for name in wanted if name in rows[0].cells), None)):
            raise InputError(path, "has no column called label or rating")
        # A row without an answer still makes its item and its rater known, to be asked.
        self.items, items = _numbered([row.text("item") for row in rows])
        self.raters, raters = _numbered([row.text("rater") for row in rows])
        latest = {
            (items[at], raters[at]): at
            for at, row in enumerate(rows)
            if row.cells[column].casefold() not in _UNANSWERED
        }
        if not (kept := list(latest.values())):
            raise InputError(path, "holds no answer yet")
        rows, self._folder = [rows[at] for at in kept], path.parent
        self.kind, self.labels = kind or _kind(rows, column), list[str]()
        if self.kind == "labels":
            texts = [row.cells[column] for row in rows]
            self.labels, values = _numbered([LABEL_OF.get(folded(t), t) for t in texts])
            if len(self.labels) > MOST_CLASSES:
                raise InputError(path, f"more than {MOST_CLASSES} different labels, the limit")
        else:
            values = np.array([row.number(column) for row in rows])
        shape = len(self.items), len(self.raters)
        self._answers = Answers(items[kept], raters[kept], values, shape, len(self.labels))
        self._found, self.alpha = consensus(self._answers), agreement(self._answers)

    def consensus(self, folder: Path) -> Rows:
        """An item that is a file beside the table is named as seen from `folder`."""
        rows: list[Sequence[Any]] = []
        found, counts = self._found, self._answers.per_item().tolist()
        for item, truth, doubt, count in zip(
            self.items, found.truth, found.doubt, counts, strict=True
        ):
            if os.path.isfile(file := self._folder / item):  # noqa: PTH113 (forgives any text)
                item = Path(os.path.relpath(file, folder)).as_posix()
            if count and self.labels:
                rows.append((item, self.labels[truth], round(1 - doubt, 3), count))
            elif count:
                rows.append((item, round(truth, 3), round(doubt, 3), count))
        columns = ("label", "confidence") if self.labels else ("rating", "standard_error")
        return ["item", *columns, "answers"], rows

    def reliability(self) -> Rows:
        answers = self._answers
        hits, tries = self._found.record(answers)
        rows = [
            (name, count, round(hit / tried, 3) if tried else None)
            for name, count, hit, tried in zip(
                self.raters, answers.per_rater().tolist(), hits, tries, strict=True
            )
        ]
        return ["rater", "answers", "reliability"], [*sorted(rows, key=lambda r: -(r[2] or 0))]

    def asks(self) -> Iterator[tuple[str, str]]:
        """The most doubtful items first, each with the rater whom the bandit would ask."""
        rng = np.random.default_rng(len(self._answers.values))
        for item, raters in asks(self._answers, self._found, rng):
            if len(raters):
                yield self.items[item], self.raters[raters[0]]
