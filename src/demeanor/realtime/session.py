"""One live run: threads that read the source, watch and listen, and the events that they make."""

import math
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from importlib import import_module
from threading import Thread

from threadpoolctl import threadpool_limits

from demeanor.core.errors import DemeanorError
from demeanor.core.observations import FaceSample, Heard
from demeanor.core.packets import Frame, Sound
from demeanor.core.result import Result, Source
from demeanor.core.span import tick
from demeanor.face.stage import frame_rate
from demeanor.pipeline.assemble import Given, Observed, assemble
from demeanor.pipeline.toolkit import Toolkit
from demeanor.realtime.cast import Cast
from demeanor.realtime.listening import Listener
from demeanor.realtime.mailbox import Mailbox
from demeanor.realtime.sources import Feed, Origin, open_feeds
from demeanor.realtime.watching import Event, Watcher

UNREAD = 100  # `face` and `arousal` events that wait for a slow listener, at most
FACE_MEMORY = 60.0  # seconds, where no speech is waiting for them


class Live:
    """Iterate over it, once, for its events.

    `source` is a camera's number, "mic", a stream's address, a file, or an iterable of `Frame` and
    `Sound`; None is the first camera with the microphone. `camera` and `microphone` say whether
    to read frames and sound. Unless `paced`, it runs as fast as it can, drops nothing, and reads
    exactly as `analyze` does. `keep` allows `result`. `with_sound` adds a WAV to each segment.
    """

    def __init__(
        self, toolkit: Toolkit, source: Origin = None, *, camera: bool = True,
        microphone: bool = True, paced: bool = True, keep: bool = False, with_sound: bool = False,
    ) -> None:  # fmt: skip
        self._toolkit, self._rate = toolkit, frame_rate(toolkit.options.fps)
        self._open = lambda: open_feeds(
            source, self._rate, paced=paced, camera=camera, microphone=microphone
        )
        self._observed, cast = Observed() if keep else None, Cast()
        self._watcher = Watcher(toolkit, cast, self._keep)
        self._listener = Listener(
            toolkit, cast, self._watcher, self._keep, eager=paced, with_sound=with_sound
        )
        for load in (toolkit.vad, toolkit.voice, toolkit.words, toolkit.transcriber) * microphone:
            load()  # now, and not in the middle of the first sentence
        toolkit.fusion()
        import_module("scipy.cluster.hierarchy")
        self._frames = Mailbox[Frame](1, lossy=paced)
        self._sounds = Mailbox[Sound](1200, lossy=False)
        self._events = Mailbox[Event](UNREAD, lossy=paced)
        self._stopped, self._errors = False, list[Exception]()
        self._size: tuple[int, int] | None = None
        self._name: str | None = None
        self._seen, self.notes = 0.0, list[str]()

    @property
    def dropped(self) -> int:
        """How many video frames were left out to keep up."""
        return self._frames.dropped

    def stop(self) -> None:
        """From any thread. The events end after those of what has been heard so far."""
        self._stopped = True
        self._frames.close()
        self._sounds.close()

    def __iter__(self) -> Iterator[Event]:
        return self.events()

    def events(self) -> Generator[Event]:
        opened = self._open()
        self._name, self.notes = opened.name, opened.notes
        with threadpool_limits(1, "blas"):
            pumps = [self._thread(lambda feed=feed: self._pump(feed)) for feed in opened.feeds]  # type: ignore[misc]
            readers = [self._thread(self._watch), self._thread(self._listen)]
            self._thread(lambda: _after(pumps, self.stop))
            self._thread(lambda: _after(readers, self._events.close))
            try:
                yield from self._events
            finally:
                self.stop()
                self._events.close()
                for thread in readers + pumps:  # a pump may be waiting for the network
                    thread.join(1 if thread in pumps else None)
        if self._errors:
            raise self._errors[0]

    def result(self) -> Result:
        """What `analyze` would make of all that was observed, once the events have ended."""
        if self._observed is None:
            raise DemeanorError("a live run has a result only with keep=True")
        source = Source.recorded(self._name, max(self._seen, self._listener.time), self._size)
        notes = [f"{self.dropped} frame(s) were dropped to keep up."] * bool(self.dropped)
        return assemble(self._observed, source, self._toolkit, Given(notes=self.notes + notes))

    def _thread(self, work: Callable[[], object]) -> Thread:
        def guarded() -> None:
            try:
                work()
            except Exception as error:  # raised again to whoever iterates
                self._errors.append(error)
                self.stop()

        (thread := Thread(target=guarded, name="demeanor-live", daemon=True)).start()
        return thread

    def _keep(self, observation: FaceSample | Heard) -> None:
        if self._observed is not None:
            self._observed.add(observation)

    def _pump(self, feed: Feed) -> None:
        last = -1
        for packet in feed:
            if self._stopped:
                return
            if isinstance(packet, Sound):
                self._sounds.put(packet)
            elif tick(packet.time, self._rate) > last:
                last = tick(packet.time, self._rate)
                self._frames.put(packet)

    def _watch(self) -> None:
        for frame in self._frames:
            self._size, self._seen = self._size or frame.size, frame.time + 1 / self._rate
            for event in self._watcher.feed(frame):
                self._events.put(event | {"dropped": self.dropped})
            needed = self._listener.needs_from if self._listener.time else math.inf
            self._watcher.forget(min(needed, frame.time - FACE_MEMORY))

    def _listen(self) -> None:
        def events() -> Iterator[Event]:
            for sound in self._sounds:
                yield from self._listener.feed(sound)
            yield from self._listener.flush()

        with closing(self._listener.stage):
            for event in events():
                self._events.put(event, replaceable=event["type"] == "arousal")


def _after(threads: list[Thread], then: Callable[[], object]) -> None:
    for thread in threads:
        thread.join()
    then()
