"""The output folder of a study: a folder per input, and the tables and page over all of them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from pydantic import TypeAdapter

from demeanor.core.errors import InputError
from demeanor.core.files import check_ours, replacing
from demeanor.core.result import Result, source_path
from demeanor.report.folder import RESULT, read_json, with_tables
from demeanor.report.methods import OPENING, methods
from demeanor.report.page import TITLE_END
from demeanor.report.tables import SUMMARY, write_csv
from demeanor.study.comparison import write_comparison
from demeanor.study.design import Design
from demeanor.study.tidy import Cells, Tidy

SUMMARY_FILE, PAGE, METHODS = "summary.csv", "study.html", "methods.txt"
BY_PERSON, BY_EVENT = "by_person.csv", "by_event.csv"
_DESIGNS = ".design.json"  # so that the tables stay whole when they are written again
_SIGNS = {  # by which we know our own files
    **dict.fromkeys((SUMMARY_FILE, BY_PERSON, BY_EVENT), "fused_emotion"),
    PAGE: TITLE_END,
    METHODS: OPENING,
}
_STORED = TypeAdapter(dict[str, Design])


class Output:
    def __init__(self, folder: Path) -> None:
        self.folder, self._taken, self._numbers = folder, set(_SIGNS), Counter[str]()
        if folder.exists() and not folder.is_dir():
            raise InputError(folder, "a file, where a folder for the results is needed")
        for name, sign in _SIGNS.items():
            check_ours(folder / name, sign)

    def own_files(self) -> list[Path]:
        return [self.folder.resolve() / name for name in _SIGNS]

    def _results(self) -> Iterator[tuple[Path, Result]]:
        for path in sorted(self.folder.glob(f"*/{RESULT}")):
            with suppress(InputError):  # another program's file of that name
                yield path.parent, read_json(path.parent)

    def places(self, files: Sequence[Path]) -> list[Path]:
        """The folder for each file's result: its name, numbered if anything else has that."""
        known = {result.source.path: folder for folder, result in self._results()}
        return [known.get(source_path(file)) or self.free(file.name) for file in files]

    def free(self, name: str) -> Path:
        """A folder that does not exist, and that has not been handed out before."""
        plain = name.encode(errors="replace").decode()
        for number in count(self._numbers[plain] + 1):
            folder = self.folder / (f"{plain} ({number})" if number > 1 else plain)
            if folder.name.casefold() not in self._taken and not folder.exists():
                break
        self._numbers[plain] = number
        self._taken.add(folder.name.casefold())
        return folder

    def designs(self) -> dict[str, Design]:
        """By the path of each recording."""
        path = self.folder / _DESIGNS
        return _STORED.validate_json(path.read_bytes()) if path.exists() else {}

    def summarize(self, designs: Mapping[str, Design] | None = None) -> list[str]:
        """Write what lies over all results. Returns what in the designs does not fit them."""
        designs, tidy, paragraphs = {**self.designs(), **(designs or {})}, Tidy(), Counter[str]()
        for folder, result in self._results():
            design = designs.get(result.source.path or "", Design())
            tidy.add(with_tables(result, folder) if design.events else result, folder, design)
            paragraphs[methods(result)] += 1
        text = "\n\n".join(
            paragraph + f" This holds for {number} recording(s)." * (len(paragraphs) > 1)
            for paragraph, number in paragraphs.most_common()
        )
        self._table(SUMMARY_FILE, [{name: row[name] for name in SUMMARY} for row in tidy.by_person])
        if designs := {path: design for path, design in designs.items() if design != Design()}:
            with replacing(self.folder / _DESIGNS) as scratch:
                scratch.write_bytes(_STORED.dump_json(designs))
            self._table(BY_PERSON, tidy.by_person)
            self._table(BY_EVENT, tidy.by_event)
        with replacing(self.folder / METHODS) as scratch:
            scratch.write_text(text + "\n", encoding="utf-8")
        if designs or paragraphs.total() > 1:
            with replacing(self.folder / PAGE) as scratch:
                write_comparison(scratch, self.folder.resolve().name, tidy, text)
        return tidy.warnings

    def _table(self, name: str, rows: Sequence[Cells]) -> None:
        if not rows:
            (self.folder / name).unlink(missing_ok=True)
            return
        header = list({column: None for row in rows for column in row})
        with replacing(self.folder / name) as scratch:
            write_csv(scratch, header, ([row.get(column) for column in header] for row in rows))
