"""Labelled moments as users bring them: a table, an ELAN tier, or corrections made in the app."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from demeanor.core.errors import InputError
from demeanor.core.files import readable, replacing
from demeanor.core.result import Result, Segment
from demeanor.media.table import read_table
from demeanor.pipeline.subject import Roll
from demeanor.report.tables import write_csv
from demeanor.study.adapting import Example
from demeanor.study.design import FILE, PERSON, TIMES, Names

CORRECTIONS = "corrections.csv"  # in a result's folder
_COLUMNS = PERSON | TIMES | {"file": [*FILE["file"], "item"], "label": ["emotion", "class"]}


def from_table(path: Path, results: Sequence[Result], subject: str | None) -> Iterator[Example]:
    """A row without times is of its whole file."""
    by_file: Mapping[Path, Result] = {Path(r.source.path or "text"): r for r in results}
    names = Names(list(by_file))
    for row in read_table(path, _COLUMNS, ["label"]):
        if len(files := names(row)) > 1:
            raise InputError(path, "needs a column called file, as there are several results")
        span = row.span() if row.cells.get("start") or row.cells.get("end") else None
        for result in map(by_file.__getitem__, files):
            who = row.cells.get("person")
            known = any(who in (person.id, person.name) for person in result.people)
            yield Example(
                result, row.text("label"), span.start if span else 0, span.end if span else None,
                who if known or span else subject,  # a corpus's speakers are no result's people
            )  # fmt: skip


def from_elan(path: Path, tier: str | None, result: Result, subject: str | None) -> list[Example]:
    from pympi import Eaf

    try:
        document = Eaf(str(readable(path)), suppress_version_warning=True)
    except InputError:
        raise
    except Exception as error:  # pympi raises nothing narrower
        raise InputError(path, "not a readable ELAN file") from error
    tiers = {name: document.get_annotation_data_for_tier(name) for name in document.tiers}
    filled = [name for name, annotations in tiers.items() if annotations]
    chosen = [name for name in filled if tier is None or name.casefold() == tier.casefold()]
    if len(chosen) != 1:
        raise InputError(path, f"say with --tier which holds the labels: {', '.join(filled)}")
    return [
        Example(result, label.strip(), start / 1000, end / 1000, subject)
        for start, end, label, *_ in tiers[chosen[0]]
        if label.strip() and not label.endswith("?") and None not in (start, end)
    ]


def corrections(folder: Path, result: Result) -> list[Example]:
    path = folder / CORRECTIONS
    return list(from_table(path, [result], None)) if path.exists() else []


def save_corrections(folder: Path, examples: Sequence[Example]) -> None:
    if not examples:
        (folder / CORRECTIONS).unlink(missing_ok=True)
        return
    with replacing(folder / CORRECTIONS) as scratch:
        rows = ((e.start, e.end, e.person, e.label) for e in examples)
        write_csv(scratch, ["start", "end", "person", "label"], rows)


def follow_merge(folder: Path, before: Result, who: str, other: str) -> None:
    """Move the corrections of `other` to `who`."""
    kept, gone = map(Roll.of(before).find, (who, other))
    found = corrections(folder, before)
    save_corrections(folder, [replace(e, person=kept) if e.person == gone else e for e in found])


def most_uncertain(result: Result) -> list[Segment]:
    """Those with the closest call between two emotions first, as they teach the most."""

    def margin(segment: Segment) -> float:
        assert segment.fused
        *_, second, first = sorted(segment.fused.probabilities.values())
        return first - second + 1 - segment.fused.reliability

    return sorted((s for s in result.segments if s.fused and s.end > s.start), key=margin)


def recurring(result: Result, group: str, name: str, subject: str | None) -> list[Example]:
    """The segments of a recurring unfamiliar expression such as U1, under a name."""
    examples = (
        (s, Example(result, name, s.start, s.end, subject))
        for s in result.segments
        if s.expression == group.upper()
    )
    return [example for segment, example in examples if segment.person == example.who]
