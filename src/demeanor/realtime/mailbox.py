"""A queue between threads that lets old, replaceable items go instead of falling behind."""

from collections import deque
from collections.abc import Iterator
from threading import Condition
from typing import Generic, TypeVar

T = TypeVar("T")


class Mailbox(Generic[T]):
    """Holds `room` replaceable items. One more drops the oldest or, if not `lossy`, waits."""

    def __init__(self, room: int, *, lossy: bool) -> None:
        self._room, self._lossy = room, lossy
        self._items: deque[tuple[T, bool]] = deque()
        self._changed, self._closed = Condition(), False
        self._held = self.dropped = 0

    def put(self, item: T, *, replaceable: bool = True) -> None:
        with self._changed:
            if replaceable:
                self._changed.wait_for(
                    lambda: self._lossy or self._closed or self._held < self._room
                )
            if self._closed:
                return
            if replaceable and self._held == self._room:
                del self._items[next(at for at, (_, may_go) in enumerate(self._items) if may_go)]
                self._held, self.dropped = self._held - 1, self.dropped + 1
            self._items.append((item, replaceable))
            self._held += replaceable
            self._changed.notify_all()

    def close(self) -> None:
        """What it holds can still be taken."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def __iter__(self) -> Iterator[T]:
        while True:
            with self._changed:
                while not (self._items or self._closed):
                    self._changed.wait(0.5)  # not for ever, so that Windows notices Ctrl-C
                if not self._items:
                    return
                item, replaceable = self._items.popleft()
                self._held -= replaceable
                self._changed.notify_all()
            yield item
