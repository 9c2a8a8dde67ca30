"""Sound into `arousal`, `speech_start`, `speech_end` and `segment` events."""

import base64
import io
import wave
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import numpy as np

from demeanor.core.arrays import Array
from demeanor.core.faces import FaceTable
from demeanor.core.mixer import Mixer
from demeanor.core.observations import Heard
from demeanor.core.packets import SAMPLE_RATE, Phrase, Sound
from demeanor.core.span import Span
from demeanor.people.voices import LIKELY
from demeanor.pipeline.hearing import hear, read_stretch
from demeanor.pipeline.sight import Sight
from demeanor.pipeline.stream import SpeechStage
from demeanor.pipeline.timeline import fused
from demeanor.pipeline.toolkit import Toolkit
from demeanor.realtime.cast import Cast
from demeanor.realtime.sources import BLOCK
from demeanor.realtime.watching import Event, Watcher

TICK = BLOCK / SAMPLE_RATE
SENTENCE_PAUSE = 0.45  # seconds of silence that end a sentence
LONG_ENOUGH = 4.0  # after this much speech, any pause does
MEMORY = 20.0  # seconds of sound and faces that are kept: more than the longest phrase
TONE_EVERY, TONE_OF = 5, 30  # ticks: how often arousal is read, and from how much sound
EASING = 0.2  # the share of the way to that reading that each tick goes


class Listener:
    """With `eager`, each sentence is transcribed as it ends, not when a window is full."""

    def __init__(
        self, toolkit: Toolkit, cast: Cast, watcher: Watcher, keep: Callable[[Heard], None],
        *, eager: bool, with_sound: bool,
    ) -> None:  # fmt: skip
        self._toolkit, self._cast, self._watcher, self._keep = toolkit, cast, watcher, keep
        self._eager, self._with_sound = eager, with_sound
        self.stage = SpeechStage(toolkit, transcribe=True)
        self._mixer: Mixer | None = None
        self._rest: Array | None = None
        self._sound: deque[Array] = deque()  # the latest ticks, mixed down
        self._ticks, self._speaking = 0, False
        self._arousal = self._target = self.needs_from = 0.0

    @property
    def time(self) -> float:
        return self._ticks * TICK + (0 if self._rest is None else self._rest.shape[1] / SAMPLE_RATE)

    def feed(self, sound: Sound) -> Iterator[Event]:
        samples = sound.samples if self._rest is None else np.c_[self._rest, sound.samples]
        whole = samples.shape[1] // BLOCK * BLOCK
        self._rest = None
        for start in range(0, whole, BLOCK):
            yield from self._tick(samples[:, start : start + BLOCK])
        self._rest = samples[:, whole:]

    def flush(self) -> Iterator[Event]:
        if self._speaking:
            yield {"type": "speech_end", "time": round(self.time, 3)}
        last = [] if self._rest is None else list(self.stage.feed(Sound(self._rest)))
        yield from self._segments([*last, *self.stage.flush()])

    def _tick(self, block: Array) -> Iterator[Event]:
        self._mixer = self._mixer or Mixer(len(block))
        self._sound.append(self._mixer(block))
        self._ticks += 1
        heard, cutter = list(self.stage.feed(Sound(block))), self.stage.cutter()
        if cutter.speaking != self._speaking:
            self._speaking = cutter.speaking
            kind = "speech_start" if cutter.speaking else "speech_end"
            yield {"type": kind, "time": round(cutter.since, 3)}
        paused = not cutter.speaking and self.time - cutter.since >= SENTENCE_PAUSE
        if self._eager and (paused or self.stage.waiting >= LONG_ENOUGH):
            self.stage.hurry()
        self._arousal += EASING * (self._tone(self.time - cutter.since) - self._arousal)
        value = round(self._arousal, 3) + 0.0
        yield {
            "type": "arousal",
            "time": round(self.time, 3),
            "arousal": value,
            "speech": self._speaking,
        }
        yield from self._segments(heard)
        self.needs_from = self.time - MEMORY if self.stage.idle else self.needs_from
        self.needs_from = max(self.needs_from, heard[-1].span.end - 1 if heard else 0)
        while len(self._sound) > max(TONE_OF, (self.time - self.needs_from) / TICK):
            self._sound.popleft()

    def _tone(self, seconds: float) -> float:
        if not self._speaking:
            self._target *= 0.97
        elif self._ticks % TONE_EVERY == 0 and seconds >= 0.4:
            count = min(TONE_OF, round(seconds / TICK) + 2)
            ticks = np.array(list(islice(reversed(self._sound), count))[::-1])
            voice = self._toolkit.voice()
            reading = voice.reading(
                voice(Phrase(0, ticks.ravel(), np.square(ticks).mean(1)[:, None]))
            )
            self._target = reading.arousal if reading else 0
        return self._target

    def _segments(self, phrases: list[Heard]) -> Iterable[Event]:
        if not phrases:
            return
        for phrase in phrases:
            self._keep(phrase)
        toolkit = self._toolkit
        faces = self._watcher.during(Span(phrases[0].span.start - 0.5, phrases[-1].span.end + 0.5))
        hearing = hear(
            phrases, None, list(faces.values()), 1 if toolkit.options.speakers == 1 else None
        )
        assert hearing.steps and hearing.speakers
        people: dict[int, str] = {}
        for speaker in dict.fromkeys(stretch.speaker for stretch in hearing.stretches):
            print_ = hearing.steps.voiceprints[hearing.speakers.labels == speaker].sum(0)
            face = hearing.face_of.get(speaker)
            if face is None:
                needed = -1 if toolkit.options.speakers == 1 else LIKELY
                people[speaker] = self._cast.find("voice", print_, needed, list(people.values()))
            else:
                people[speaker] = list(faces)[face]
            self._cast.learn("voice", people[speaker], print_)
        for stretch in hearing.stretches:
            person, labels = people[stretch.speaker], toolkit.faces().expression().labels
            table = Sight(person, faces[person], labels).table() if person in faces else FaceTable()
            segment, _ = read_stretch(stretch, person, hearing, toolkit)
            segment = fused(segment, table, toolkit.options.fps, toolkit.fusion(), {})
            event = {"type": "segment", "time": segment.end, **segment.model_dump(mode="json")}
            yield event | ({"sound": self._wav(segment.span)} if self._with_sound else {})

    def _wav(self, span: Span) -> str:
        first = (self._ticks - len(self._sound)) * BLOCK
        start, end = (max(0, round(time * SAMPLE_RATE) - first) for time in (span.start, span.end))
        with wave.open(file := io.BytesIO(), "wb") as wav:
            wav.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
            samples = np.concatenate(self._sound)[start:end].clip(-1, 1)
            wav.writeframes((samples * 32767).astype("<i2").tobytes())
        return base64.b64encode(file.getvalue()).decode()
