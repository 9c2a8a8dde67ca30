"""Which of a result's people a user means."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Self

from demeanor.core.errors import DemeanorError
from demeanor.core.profile import Profile
from demeanor.core.result import Result


class WhoError(DemeanorError):
    """It is not clear who is meant."""


@dataclass(frozen=True)
class Roll:
    names: Mapping[str, str | None]  # by id
    seen: Collection[str]  # those with a face

    @classmethod
    def of(cls, result: Result) -> Self:
        people = result.people
        return cls({p.id: p.name for p in people}, [p.id for p in people if p.summary.face])

    def find(self, who: str | None) -> str:
        """By id or name. Without either: the only person, or else the only one in view."""
        if who is None:
            candidates = [list(self.names), list(self.seen)]
        else:
            wanted = who.strip().casefold()
            by_name = [id_ for id_, name in self.names.items() if (name or "").casefold() == wanted]
            candidates = [[id_ for id_ in self.names if id_.casefold() == wanted], by_name]
        for found in candidates:
            if len(found) == 1:
                return found[0]
        known = ", ".join(f"{i} ({name})" if name else i for i, name in self.names.items())
        cause = "say who is meant, with --subject" if who is None else f"{who!r} is not one person"
        raise WhoError(f"{cause}; this result has {known or 'nobody'}")

    def profiled(self, profile: Profile, subject: str | None) -> list[str]:
        return list(self.names) if profile.kind == "setting" else [self.find(subject)]
