"""A stream's timestamps as seconds from the start of the recording."""

from av.frame import Frame
from av.packet import Packet

RESTART = 1.0  # a stream that goes back further than this has started its clock again
LEAP = 3600.0  # and so has one that leaps further ahead than this


class Clock:
    def __init__(self, origin: float) -> None:
        self._origin = origin
        self.end = 0.0  # of the last frame placed

    def peek(self, timed: Frame | Packet) -> float | None:
        if timed.pts is None or timed.time_base is None:
            return None
        return float(timed.pts * timed.time_base) - self._origin

    def place(self, frame: Frame, duration: float) -> float:
        """When the frame starts. Joined files go on where the last one ended."""
        time = self.peek(frame)
        if time is None:
            time = self.end
        elif not -RESTART - duration < time - self.end < LEAP:
            self._origin += time - self.end
            time = self.end
        self.end = time + duration
        return time
