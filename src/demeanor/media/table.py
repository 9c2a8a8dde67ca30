"""Tables as people save them: xlsx or CSV with any separator, a title on top, empty rows."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path

from demeanor.core.errors import InputError
from demeanor.core.files import readable
from demeanor.core.limits import MAX_TEXT_BYTES
from demeanor.core.span import Span, read_time
from demeanor.media.text import read_text
from demeanor.media.workbook import sheets

Needed = Sequence[str | tuple[str, ...]]  # of a tuple, any one will do
Lines = Iterator[tuple[int, list[str]]]  # each row's number and cells

_HEADER_WITHIN = 50  # rows


def folded(text: str) -> str:
    """The same for every way to type one name or label."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".")


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", folded(name))


@dataclass(frozen=True)
class Row:
    path: Path
    line: int
    cells: dict[str, str]  # known columns by our name for them, the others by their own
    headings: dict[str, str]  # as written, by the same names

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

    def seconds(self, column: str) -> float:
        if (value := read_time(text := self.text(column))) is None:
            raise self.error(f"{column} is {text!r}, not a time in seconds or as mm:ss")
        unit = re.search(r"[(\[] *(ms|min)", self.headings[column].casefold())
        return value * (
            {"ms": 0.001, "min": 60}[unit[1]] if unit and ":" not in text + unit.string else 1
        )

    def span(self) -> Span:
        if (span := Span(self.seconds("start"), self.seconds("end"))).duration <= 0:
            raise self.error("the end is not after the start")
        return span


def _readings(path: Path, limit: int) -> Iterable[Lines]:
    """Each way to take the file as rows: by sheet, or by separator."""
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return sheets(path)
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise InputError(path, "save this table as xlsx or CSV")
    text = read_text(path, limit)

    def rows(separator: str) -> Lines:
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=separator != "\t"
        )
        return ((reader.line_num, [cell.strip() for cell in row]) for row in reader)

    return map(rows, ",;\t|")


def table_rows(
    path: Path, columns: Mapping[str, Sequence[str]], needed: Needed, limit: int = MAX_TEXT_BYTES
) -> Iterator[Row]:
    """The rows under the first header that has every `needed` column.

    `columns` gives the other names that each column may have. A unit in brackets may follow one.
    """
    ours = {_key(name): column for column, names in columns.items() for name in (*names, column)}
    choices = [(name,) if isinstance(name, str) else name for name in needed]
    try:
        for remaining in _readings(readable(path), limit):
            for line, cells in islice(remaining, _HEADER_WITHIN):
                header = [ours.get(_key(re.sub(r"[(\[].*[)\]]$", "", c)), c) for c in cells]
                if all(set(some) & set(header) for some in choices) and sum(map(bool, header)) > 1:
                    yield from _body(
                        Row(path, line, {}, dict(zip(header, cells, strict=True))),
                        header,
                        remaining,
                    )
                    return
    except csv.Error as error:
        raise InputError(path, f"not a readable table ({error})") from error
    raise InputError(path, f"has no header with the columns {', '.join(map(' or '.join, choices))}")


def read_table(path: Path, columns: Mapping[str, Sequence[str]], needed: Needed) -> list[Row]:
    return list(table_rows(path, columns, needed))


def _body(top: Row, header: list[str], rows: Lines) -> Iterator[Row]:
    if twice := [name for name in header if name and header.count(name) > 1]:
        raise top.error(f"two columns stand for {twice[0]}")
    row = None
    for line, cells in rows:
        if any(cells):
            named = zip_longest(header, cells, fillvalue="")
            row = Row(top.path, line, {name: cell for name, cell in named if name}, top.headings)
            if any(cells[len(header) :]):
                raise row.error(
                    "more cells than the header has; put text with separators in quotes"
                )
            yield row
    if row is None:
        raise top.error("no rows follow the header")
