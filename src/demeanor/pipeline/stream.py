"""The stages, fed one packet at a time.

Faces are followed on the calling thread. Speech is gathered into Whisper's windows, which a pool
of threads transcribes meanwhile. Both keep a bounded state, and neither depends on timing.
"""

from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from importlib import import_module
from typing import TypeVar

from demeanor.core.observations import FaceSample, Heard, Wording
from demeanor.core.packets import Frame, Phrase, Sound
from demeanor.face.expression import BATCH
from demeanor.face.stage import FaceStage
from demeanor.pipeline.toolkit import Lazy, Toolkit
from demeanor.speech.activity import PhraseCutter
from demeanor.speech.language import LanguageVote
from demeanor.speech.transcriber import fits

T = TypeVar("T")
LEAD = 60.0  # seconds by which a file's sound should run ahead, so that its speech is done in time


def ahead(items: Iterator[T], count: int = 6) -> Generator[T]:
    """The same items, made on a thread of their own, and up to `count` before they are needed."""
    pool = ThreadPoolExecutor(1, "demeanor-decode")
    try:
        coming = deque(pool.submit(next, items, None) for _ in range(count))
        while (item := coming.popleft().result()) is not None:
            coming.append(pool.submit(next, items, None))
            yield item
    finally:
        pool.shutdown(cancel_futures=True)


class SpeechStage:
    def __init__(self, toolkit: Toolkit, *, transcribe: bool) -> None:
        self._toolkit, self._transcribe = toolkit, transcribe
        self.cutter = Lazy(lambda: PhraseCutter(toolkit.vad()))
        self._pool = ThreadPoolExecutor(toolkit.workers, "demeanor-speech")
        self._window: list[Phrase] = []
        self._jobs: deque[Future[list[Heard]]] = deque()
        self._vote: LanguageVote | None = None
        self._heard = False

    @property
    def waiting(self) -> float:
        """The seconds of speech gathered for the next window."""
        return sum(phrase.span.duration for phrase in self._window)

    @property
    def idle(self) -> bool:
        return not self._jobs and not self._window

    def hurry(self) -> None:
        """Start on the window before it is full, unless it would queue behind another."""
        if self._window and not self._jobs:
            self._submit()

    def feed(self, sound: Sound) -> Iterator[Heard]:
        self._heard = True
        self._gather(self.cutter().feed(sound.samples))
        if sound.last:
            self._finish()
        while self._jobs and (self._jobs[0].done() or len(self._jobs) > self._toolkit.workers + 1):
            yield from self._jobs.popleft().result()

    def flush(self) -> Iterator[Heard]:
        self._finish()
        while self._jobs:
            yield from self._jobs.popleft().result()

    def _finish(self) -> None:
        self._gather(self.cutter().flush() if self._heard else ())
        self._heard = False
        if self._window:
            self._submit()

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _gather(self, phrases: Iterable[Phrase]) -> None:
        for phrase in phrases:
            if not fits([*self._window, phrase]):
                self._submit()
                self._pool.submit(import_module, "scipy.cluster.hierarchy")  # slow, and needed last
            if not self._window and not self._vote:  # the models load while the first window fills
                self._pool.submit(self._warm)
            self._window.append(phrase)

    def _warm(self) -> None:
        if self._transcribe:
            self._toolkit.transcriber()
        self._toolkit.voice()
        self._toolkit.words()

    def _submit(self) -> None:
        self._vote = LanguageVote(self._vote, self._toolkit.options.language)
        self._jobs.append(self._pool.submit(self._listen, self._window, self._vote))
        self._window = []

    def _listen(self, phrases: Sequence[Phrase], vote: LanguageVote) -> list[Heard]:
        wordings: Sequence[Wording | None] = [Wording()] * len(phrases)
        try:
            if self._transcribe:
                wordings = self._toolkit.transcriber()(phrases, vote)
        finally:
            vote.abstain()
        return [
            Heard(phrase.span, self._toolkit.voice()(phrase), wording)
            for phrase, wording in zip(phrases, wordings, strict=True)
            if wording
        ]


def observe(
    packets: Iterable[Frame | Sound], toolkit: Toolkit, *, transcribe: bool = True
) -> Iterator[FaceSample | Heard]:
    """What the stages see and hear. Each kind comes in order of time."""
    faces = None
    with closing(SpeechStage(toolkit, transcribe=transcribe)) as speech:
        for packet in packets:
            if isinstance(packet, Frame):
                faces = faces or FaceStage(toolkit.faces(), toolkit.options.fps, BATCH)
                yield from faces.feed(packet)
            else:
                yield from speech.feed(packet)
        yield from faces.flush() if faces else ()
        yield from speech.flush()
