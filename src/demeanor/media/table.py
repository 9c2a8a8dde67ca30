"""Tables as people save them: CSV with any common separator, a title above the header, empty rows."""

import csv
import io
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from demeanor.core.errors import InputError
from demeanor.media.text import read_text

_HEADER_WITHIN = 50  # rows


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


@dataclass(frozen=True)
class Row:
    path: Path
    line: int
    cells: dict[str, str]  # known columns by our name for them, the others by their own

    def error(self, cause: str) -> InputError:
        return InputError(self.path, f"line {self.line}: {cause}")

    def text(self, column: str) -> str:
        if not (value := self.cells.get(column)):
            raise self.error(f"{column} is empty")
        return value

    def number(self, column: str) -> float:
        """With a decimal point or a decimal comma."""
        text = self.text(column)
        try:
            value = float(text.replace(",", ".").replace("\u2212", "-"))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise self.error(f"{column} is {text!r}, not a number")
        return value


def read_table(
    path: Path, columns: Mapping[str, Sequence[str]], needed: Sequence[str]
) -> list[Row]:
    """The rows under the first header that has every `needed` column.

    `columns` gives the other names that each column may have.
    """
    ours = {_key(name): column for column, names in columns.items() for name in (*names, column)}
    text = read_text(path)

    def rows(separator: str) -> Iterator[tuple[int, list[str]]]:
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=separator != "\t"
        )
        return ((reader.line_num, [cell.strip() for cell in row]) for row in reader)

    try:
        for separator in ",;\t|":
            remaining = rows(separator)
            for line, cells in islice(remaining, _HEADER_WITHIN):
                header = [ours.get(_key(cell), cell) for cell in cells]
                if set(needed) <= set(header):
                    return _body(Row(path, line, {}), header, remaining)
    except csv.Error as error:
        raise InputError(path, f"not a readable table ({error})") from error
    raise InputError(path, f"has no header with the columns {', '.join(needed)}")


def _body(top: Row, header: list[str], rows: Iterator[tuple[int, list[str]]]) -> list[Row]:
    if twice := [name for name in header if name and header.count(name) > 1]:
        raise top.error(f"two columns stand for {twice[0]}")
    body = []
    for line, cells in rows:
        row = Row(
            top.path, line, {name: cell for name, cell in zip(header, cells, strict=False) if name}
        )
        if any(cells[len(header) :]):
            raise row.error("more cells than the header has; put text with separators in quotes")
        if any(cells):
            body.append(row)
    if not body:
        raise top.error("no rows follow the header")
    return body
