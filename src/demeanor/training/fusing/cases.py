"""What fusion learns from: each labelled clip's or rated segment's readings, by source."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from demeanor.api import Analyzer
from demeanor.core.errors import InputError
from demeanor.core.labels import EMOTIONS, LABEL_OF
from demeanor.core.reading import WINDOWS, Reading
from demeanor.core.result import Segment
from demeanor.media.table import Row, read_table
from demeanor.training.corpora import own
from demeanor.training.corpora.formats import read_corpus
from demeanor.training.corpora.items import Item, split_people

Case = Item[dict[str, Reading]]
_WINDOW_KEYS = [(f"valence {at}", f"arousal {at}") for at in range(WINDOWS)]


def rated(case: Case) -> Any:
    """(`WINDOWS`, 2) if the case has ratings over time."""
    return _WINDOW_KEYS[0][0] in case.ratings and [
        [case.ratings[k] for k in pair] for pair in _WINDOW_KEYS
    ]


def _segments(analyzer: Analyzer, path: Path) -> list[Segment]:
    """Those of the person who is most in view, or else most heard."""
    result = analyzer.analyze(path)
    main = max(result.people, key=lambda p: (p.coverage.face, p.coverage.voice), default=None)
    return result.of_person(main.id) if main else []


def _clip(analyzer: Analyzer, item: Item[Any]) -> Case:
    """A clip stands for its fullest segment."""
    segments = _segments(analyzer, item.content)
    best = max(segments, key=lambda s: (len(s.channels), s.span.duration), default=None)
    return replace(item, content=dict[str, Reading](best.channels.items() if best else ()))


def _over_time(analyzer: Analyzer, rows: Sequence[Row]) -> Iterator[Case]:
    by_file = defaultdict(list)
    for row in rows:
        values = row.seconds("time"), row.number("valence"), row.number("arousal")
        if max(map(abs, values[1:])) > 1:
            raise row.error("valence and arousal must lie between -1 and 1")
        by_file[row.text("file"), row.cells.get("speaker", "").casefold()].append(values)
    for (file, speaker), found in by_file.items():
        times, *scales = np.array(sorted(found)).T
        for s in _segments(analyzer, rows[0].path.parent / file.replace("\\", "/")):
            middles = s.start + (np.arange(WINDOWS) + 0.5) / WINDOWS * s.span.duration
            if times[0] <= s.span.middle <= times[-1]:
                ratings = {
                    keys[axis]: float(np.interp(middle, times, scale))
                    for keys, middle in zip(_WINDOW_KEYS, middles, strict=True)
                    for axis, scale in enumerate(scales)
                }
                content = dict[str, Reading](s.channels.items())
                yield Item(content, "train", {}, ratings, speaker or file)


def _scored(row: Row) -> Case:
    """From columns named SOURCE_EMOTION, which hold a classifier's probabilities."""
    scores: dict[str, dict[str, float]] = defaultdict(dict)
    for column, text in row.cells.items():
        source, _, name = column.casefold().rpartition("_")
        if source and name in LABEL_OF and text:
            if (value := row.number(column)) < 0:
                raise row.error(f"{column} is negative, so it is no probability")
            scores[source][LABEL_OF[name]] = scores[source].get(LABEL_OF[name], 0) + value + 1e-9
    content = {
        source: Reading.of(
            [e for e in EMOTIONS if e in told], np.array([told[e] for e in EMOTIONS if e in told])
        )
        for source, told in scores.items()
    }
    return own.labelled(row, content)


def read_cases(path: Path, analyzer: Analyzer, split: str = "all") -> tuple[list[Case], bool]:
    """The cases, and whether they are a user's own scores and not our channels' readings."""
    rows = (
        [] if path.is_dir() else read_table(path, {**own.COLUMNS, "time": ()}, [("label", "time")])
    )
    if rows and {"time", "valence", "arousal", "file"} <= set(rows[0].cells):
        cases = split_people(list(_over_time(analyzer, rows)))
        return [case for case in cases if split in ("all", case.split)], False
    if rows and "label" in rows[0].cells and _scored(rows[0]).content:
        cases = own.checked_splits(rows, [_scored(row) for row in rows])
        return [case for case in cases if split in ("all", case.split)], True
    items = [item for item in read_corpus(path, "face").items if split in ("all", item.split)]
    if items and not isinstance(items[0].content, Path):
        raise InputError(path, "holds no recordings, which fusion needs")
    return [_clip(analyzer, item) for item in items], False
