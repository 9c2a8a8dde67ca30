"""What the commands show. Users' text is never read as markup or as control codes."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from demeanor.core.errors import DemeanorError
from demeanor.core.progress import Progress

if TYPE_CHECKING:
    from demeanor.core.reading import Reading
    from demeanor.core.result import Result


def plain(text: object) -> str:
    encoding = sys.stdout.encoding or "utf-8"
    printable = "".join(c if c.isprintable() or c == "\u3000" else " " for c in str(text))
    return printable.encode(encoding, "replace").decode(encoding)


def complain(line: str) -> None:
    print(plain(f"demeanor: {line}"), file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """One bar for each thing in progress, on a terminal; elsewhere nothing."""
    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True)
    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(),
    )
    with bars.Progress(
        *columns, console=console, transient=True, refresh_per_second=4,
        disable=not console.is_terminal, redirect_stdout=sys.stdout.isatty(),
    ) as display:  # fmt: skip
        tasks: dict[str, bars.TaskID] = {}

        def report(task: str, done: float, total: float | None) -> None:
            if task not in tasks:
                tasks[task] = display.add_task(plain(task))
            display.update(
                tasks[task], completed=done, total=total, visible=not total or done < 0.99 * total
            )

        yield report


def table(rows: Iterable[Sequence[object]], indent: str = "") -> None:
    from rich.cells import cell_len, set_cell_size

    cells = [[plain(value) for value in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print(indent + "  ".join(map(set_cell_size, row, widths)).rstrip())


def _said(reading: "Reading | None") -> str:
    if reading is None:
        return "-"
    return f"{reading.marked} {reading.confidence:.0%}"


def show_people(result: "Result") -> None:
    rows = [
        [
            f"{p.id} {p.name or ''}",
            *map(_said, (p.summary.fused, p.summary.face, p.summary.voice, p.summary.words)),
        ]
        for p in result.people
    ]
    if rows:
        table([["person", "fused", "face", "voice", "words"], *rows], "  ")
    for note in result.notes:
        print(f"  Note: {plain(note)}")


def pair(text: str, separator: str, form: str) -> tuple[str, str]:
    first, found, second = text.partition(separator)
    if not found:
        raise DemeanorError(f"{text!r} is not of the form {form}")
    return first.strip(), second.strip()
