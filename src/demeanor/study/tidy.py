"""A study's results as tidy rows: one per person, and one per person and event."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from demeanor.core.result import Body, Coverage, Result
from demeanor.core.span import Span, clock_time
from demeanor.pipeline.excerpt import Excerpt
from demeanor.pipeline.subject import Roll, WhoError
from demeanor.report.tables import READINGS, SHARES, SUMMARY, reading_cells, summary_rows
from demeanor.study.design import Design, Event, Participant

Cells = dict[str, Any]


def _with(cells: Cells, traits: dict[str, str]) -> Cells:
    """A user's column never takes the place of one of ours."""
    return cells | {f"{name}_" if name in cells else name: text for name, text in traits.items()}


@dataclass
class Tidy:
    by_person: list[Cells] = field(default_factory=list)
    by_event: list[Cells] = field(default_factory=list)
    traits: dict[str, None] = field(default_factory=dict)  # the participants' columns, in order
    warnings: list[str] = field(default_factory=list)

    def add(self, result: Result, folder: Path, design: Design) -> None:
        subjects = dict(self._subjects(result, folder, design))
        # The others in a recording are no participants, but their rows still carry its group.
        rest = design.participants[0].traits if len(design.participants) == 1 else {}
        for values in summary_rows(result, folder.name):
            row = dict(zip(SUMMARY, values, strict=True))
            person = row["person"]
            traits = subjects[person].traits if person in subjects else rest
            row["is_subject"] = person in subjects
            whole = _with(row, traits)
            self.by_person.append(whole)
            own = {name: text for name, text in whole.items() if name not in row}
            self.traits |= dict.fromkeys(own)
            who = {name: row[name] for name in ("file", "person", "name", "is_subject")}
            for event in design.events if person else ():
                cells = who | _event_cells(result, person, event) | {"folder": folder.name}
                self.by_event.append(_with(_with(cells, own), event.traits))
        if late := [event for event in design.events if event.start >= result.source.duration]:
            self.warnings.append(
                f"{folder.name} ends at {clock_time(result.source.duration)}, before {len(late)} "
                f"event(s) start, such as {late[0].label} at {clock_time(late[0].start)}"
            )

    def _subjects(
        self, result: Result, folder: Path, design: Design
    ) -> Iterator[tuple[str, Participant]]:
        """Who takes part: those whom the table names, the obvious subject, or else everyone."""
        roll = Roll.of(result)
        for participant in design.participants or [Participant()]:
            try:
                yield roll.find(participant.person), participant
            except WhoError as error:
                if participant.person:
                    self.warnings.append(f"{folder.name}: {error}")
                else:
                    yield from ((person, participant) for person in roll.names)


def _event_cells(result: Result, person: str, event: Event) -> Cells:
    excerpt = Excerpt(result, person, Span(event.start, event.end))
    coverage, shares, body = excerpt.coverage, excerpt.shares, excerpt.body
    return {
        "event": event.label,
        "start": event.start,
        "end": event.end,
        **dict(zip(READINGS, reading_cells(excerpt.readings), strict=True)),
        **{f"{name}_coverage": getattr(coverage, name) for name in Coverage.model_fields},
        **{
            f"share_{label}": round(shares.get(label, 0), 4) if shares else None for label in SHARES
        },
        **{name: getattr(body, name, None) for name in Body.model_fields if len(result.sensors)},
    }
