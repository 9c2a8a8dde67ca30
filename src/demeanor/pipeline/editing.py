"""Naming and merging the people in a finished result."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from demeanor.core.errors import DemeanorError
from demeanor.core.faces import FaceTable
from demeanor.core.result import Person, Result, Timed
from demeanor.core.span import clock_time
from demeanor.pipeline.timeline import completed

T = TypeVar("T", bound=Timed)


def _find(result: Result, who: str) -> Person:
    for key in ("id", "label"):
        if (
            len(found := [p for p in result.people if getattr(p, key).casefold() == who.casefold()])
            == 1
        ):
            return found[0]
    known = ", ".join(f"{p.id} ({p.name})" if p.name else p.id for p in result.people) or "nobody"
    raise DemeanorError(f"{who!r} does not name one person; this result has {known}")


def rename(result: Result, who: str, name: str) -> Result:
    """The result with one person, given by id or name, called `name`."""
    person = _find(result, who)
    named = person.model_copy(update={"name": " ".join(name.split()) or None})
    return result.model_copy(
        update={"people": [named if p is person else p for p in result.people]}
    )


def merge(result: Result, who: str, other: str) -> Result:
    """The result with `other` made part of `who`, and their channels fused anew."""
    kept, gone = _find(result, who), _find(result, other)
    if kept is gone:
        raise DemeanorError(f"{who} and {other} are one person already")
    tables = {person.id: result.faces.of_person(person.id) for person in result.people}
    twice = np.isin(tables[gone.id]["time"], tables[kept.id]["time"])
    if twice.any():
        at = clock_time(tables[gone.id]["time"][twice][0])
        raise DemeanorError(
            f"{kept.label} and {gone.label} are both in view at {at}, so they are two people"
        )
    tables[gone.id] = tables[gone.id].called(kept.id)

    def moved(items: Sequence[T]) -> list[T]:
        return [
            i.model_copy(update={"person": kept.id}) if i.person == gone.id else i for i in items
        ]

    thumbnails = dict(result.thumbnails)
    if picture := thumbnails.pop(gone.id, None):
        thumbnails.setdefault(kept.id, picture)
    names = {person.id: person.name for person in result.people if person is not gone}
    update = {
        "faces": FaceTable.joined(list(tables.values())), "thumbnails": thumbnails,
        "segments": moved(result.segments), "cues": moved(result.cues),
    }  # fmt: skip
    return completed(result.model_copy(update=update), {**names, kept.id: kept.name or gone.name})
