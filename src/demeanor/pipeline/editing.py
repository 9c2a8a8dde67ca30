"""Changing a finished result: naming and merging people, and applying a profile."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from demeanor.core.errors import DemeanorError
from demeanor.core.options import Options
from demeanor.core.profile import Profile
from demeanor.core.result import Result, Timed
from demeanor.core.span import clock_time
from demeanor.core.table import Table
from demeanor.fusion.methods import RULES
from demeanor.pipeline.subject import Roll
from demeanor.pipeline.timeline import completed

T = TypeVar("T", bound=Timed)
AnyTable = TypeVar("AnyTable", bound=Table)


def _fused_anew(result: Result, names: dict[str, str | None]) -> Result:
    """A learned method may read embeddings, which no stored result has: the default stands in."""
    if (method := result.options.fusion) not in RULES:
        options = result.options.changed(fusion=Options().fusion)
        note = f"After editing, the channels were fused by {options.fusion}, not by {method}."
        result = result.changed(options=options, notes=[*result.notes, note])
    return completed(result, names, RULES[result.options.fusion])


def rename(result: Result, who: str, name: str) -> Result:
    """The result with one person, given by id or name, called `name`."""
    person, name = Roll.of(result).find(who), " ".join(name.split())
    return result.changed(
        people=[p.changed(name=name or None) if p.id == person else p for p in result.people]
    )


def merge(result: Result, who: str, other: str) -> Result:
    """The result with `other` made part of `who`, and their channels fused anew."""
    roll = Roll.of(result)
    kept, gone = roll.find(who), roll.find(other)
    if kept == gone:
        raise DemeanorError(f"{who} and {other} are one person already")
    twice = np.intersect1d(
        result.faces.of_person(kept)["time"], result.faces.of_person(gone)["time"]
    )
    if len(twice):
        at = clock_time(twice[0])
        raise DemeanorError(f"{who} and {other} are both in view at {at}, so they are two people")

    def moved(items: Sequence[T]) -> list[T]:
        return [item.changed(person=kept) if item.person == gone else item for item in items]

    def relabelled(table: AnyTable) -> AnyTable:
        people = table["person"].astype(str)
        return table.changed(person=np.where(people == gone, kept, people))

    by_person = {name: dict(getattr(result, name)) for name in ("thumbnails", "rest", "profiles")}
    names = dict(roll.names)
    for values in *by_person.values(), names:
        if value := values.pop(gone, None):
            values[kept] = values.get(kept) or value
    merged = result.changed(
        segments=moved(result.segments), cues=moved(result.cues), faces=relabelled(result.faces),
        sensors=relabelled(result.sensors), **by_person,
    )  # fmt: skip
    return _fused_anew(merged, names)


def with_profile(result: Result, profile: Profile, subject: str | None = None) -> Result:
    """The result as a profile changes its readings. Action units change only in a new analysis."""
    roll = Roll.of(result)
    profiles = result.profiles | dict.fromkeys(roll.profiled(profile, subject), profile)
    return _fused_anew(result.changed(profiles=profiles), dict(roll.names))


def without_profiles(result: Result) -> Result:
    if not result.profiles:
        return result
    return _fused_anew(result.changed(profiles={}), dict(Roll.of(result).names))
