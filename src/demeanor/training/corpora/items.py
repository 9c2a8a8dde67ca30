"""The manifest in which every corpus reader ends."""

import csv
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

from demeanor.core.errors import InputError

Split = Literal["train", "dev", "test"]
Content = TypeVar("Content")


@dataclass(frozen=True)
class Item(Generic[Content]):
    content: Content  # a path, pixels or text
    split: Split
    labels: dict[str, float] = field(default_factory=dict)  # the share of each of the corpus's own
    ratings: dict[str, float] = field(default_factory=dict)
    person: str = ""
    groups: dict[str, str] = field(default_factory=dict)  # such as sex or age, to report results by

    @property
    def label(self) -> str:
        return max(self.labels, key=self.labels.__getitem__)


def find(folder: Path, pattern: str) -> list[Path]:
    """The files that match, wherever under the folder they lie."""
    if paths := sorted(folder.rglob(pattern)):
        return paths
    raise InputError(folder, f"holds no {pattern}")


def rows(folder: Path, pattern: str, **dialect: Any) -> Iterator[dict[str, str]]:
    with find(folder, pattern)[0].open(encoding="utf-8", newline="") as table:
        yield from csv.DictReader(table, **dialect)


def lines(folder: Path, pattern: str) -> list[str]:
    return find(folder, pattern)[0].read_text(encoding="utf-8").rstrip("\n").split("\n")


def split_by_hash(key: str) -> Split:
    """A stable 80/10/10 split for corpora that publish none."""
    bucket = zlib.crc32(key.encode()) % 10
    return "test" if bucket == 0 else "dev" if bucket == 1 else "train"


def split_people(items: Sequence[Item[Content]]) -> list[Item[Content]]:
    """A fifth of the people for tests and a tenth for tuning, at least one each, in a fixed order.

    Where no people are named, items stand for them, and items with the same name stay together.
    """

    def key(item: Item[Content]) -> str:
        return item.person or (
            item.content.name if isinstance(item.content, Path) else str(item.content)
        )

    people = sorted(
        {key(item) for item in items}, key=lambda name: (zlib.crc32(name.encode()), name)
    )
    tested = max(1, round(len(people) / 5))
    tuned = tested + max(1, round(len(people) / 10))
    splits: dict[str, Split] = {
        name: "test" if at < tested else "dev" if at < tuned else "train"
        for at, name in enumerate(people)
    }
    return [replace(item, split=splits[key(item)]) for item in items]
