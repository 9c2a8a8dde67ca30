"""Who is who so far: the faces and voices met, each under an id that it keeps."""

from collections.abc import Collection
from itertools import count
from threading import Lock

from demeanor.core.arrays import Array, unit

REMEMBERED = 200  # faces, and as many voices


class Cast:
    def __init__(self) -> None:
        self._prints: dict[str, dict[str, Array]] = {"face": {}, "voice": {}}
        self._numbers, self._lock = count(1), Lock()

    def find(self, kind: str, print_: Array, needed: float, but: Collection[str] = ()) -> str:
        """The person most like it, or else a new one."""
        with self._lock:
            known = self._prints[kind].items()
            alike = {p: unit(own) @ unit(print_) for p, own in known if p not in but}
            best = max(alike, key=alike.__getitem__, default=None)
            return best if best and alike[best] >= needed else f"P{next(self._numbers)}"

    def learn(self, kind: str, person: str, print_: Array) -> None:
        with self._lock:
            known = self._prints[kind]
            known[person] = 0.95 * known.pop(person, 0 * print_) + print_
            if len(known) > REMEMBERED:
                del known[next(iter(known))]
