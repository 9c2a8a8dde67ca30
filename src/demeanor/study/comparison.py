"""study.html: groups and conditions side by side, and a link to each report."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from demeanor.media.table import folded
from demeanor.report.colours import COLOURS
from demeanor.report.folder import REPORT
from demeanor.report.page import template
from demeanor.report.tables import SHARES
from demeanor.study.tidy import Cells, Tidy

MOST_LEVELS = 12  # a column with more values than this names people, not groups
_MEASURES = ["fused_valence", "fused_arousal", "fused_coverage", *(f"share_{s}" for s in SHARES)]


def _cell(name: str, rows: Sequence[Cells]) -> dict[str, Any]:
    """Means with 95% intervals. A recording counts once, however many rows it has."""
    by_recording = defaultdict(list)
    for row in rows:
        by_recording[row["folder"]].append([row[measure] for measure in _MEASURES])
    values = np.array([np.mean(some, 0) for some in by_recording.values()])
    means, margins = values.mean(0).tolist(), [0.0, 0.0]
    if len(values) > 1:
        from scipy.special import stdtrit

        margins = stdtrit(len(values) - 1, 0.975) * values.std(0, ddof=1) / np.sqrt(len(values))
    return {
        "name": name, "count": len(values), "coverage": means[2],
        "scales": [(means[at], margins[at], values[:, at].tolist()) for at in (0, 1)],
        "shares": dict(zip(SHARES, means[3:], strict=True)),
    }  # fmt: skip


def _cells(rows: Sequence[Cells], *columns: str) -> list[dict[str, Any]]:
    groups: dict[tuple[str, ...], list[Cells]] = defaultdict(list)
    spelling: dict[str, str] = {}  # "Control" and "control" are one group
    for row in rows:
        if row["is_subject"] and row["fused_valence"] is not None:
            names = (row.get(column) or "(none)" for column in columns)
            groups[tuple(spelling.setdefault(folded(n), n) for n in names)].append(row)
    order = {name: at for at, name in enumerate(spelling.values())}
    keys = sorted(groups, key=lambda key: [order[name] for name in key])
    return [_cell(" · ".join(key) or "Everyone", groups[key]) for key in keys]


def _sections(tidy: Tidy) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    def levels(trait: str) -> int:
        return len({folded(row.get(trait) or "") for row in tidy.by_person})

    recordings = len({row["folder"] for row in tidy.by_person})
    most = min(MOST_LEVELS, recordings - 1)
    grouping = [t for t in tidy.traits if t == "group" or 1 < levels(t) <= most]
    yield "All recordings", _cells(tidy.by_person)
    yield from ((f"By {trait}", _cells(tidy.by_person, trait)) for trait in grouping)
    yield "By event", _cells(tidy.by_event, "event")
    yield from ((f"By event and {t}", _cells(tidy.by_event, "event", t)) for t in grouping)


def write_comparison(path: Path, title: str, tidy: Tidy, methods: str) -> None:
    template("study.html").stream(
        title=title, tidy=tidy, methods=methods, colours=COLOURS, labels=SHARES,
        sections=[(name, cells) for name, cells in _sections(tidy) if cells],
        link=lambda row: f"./{quote(row['folder'])}/{REPORT}",
    ).dump(str(path), "utf-8")  # fmt: skip
