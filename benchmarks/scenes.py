"""Recordings of several people with known answers, built from clips of people not trained on."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import cycle, islice

import cv2
import numpy as np
from scipy.signal import fftconvolve

from demeanor.core.packets import SAMPLE_RATE, Frame
from demeanor.core.span import Span
from demeanor.media.recording import Recording, read_sound
from demeanor.media.writer import MovieWriter
from demeanor.speech.activity import find_phrases, load_vad
from demeanor.training.corpora.formats import read_corpus
from demeanor.training.corpora.speech import java_sed

RATE = 15
PANEL = 360, 270


@dataclass(frozen=True)
class Turn:
    span: Span
    person: int


def by_person(items, split):
    paths = defaultdict(list)
    for item in items:
        if item.split == split:
            paths[item.person].append(item.content)
    return list(paths.values())


def voices(data, corpus, split):
    return by_person(read_corpus(data / corpus, "voice").items, split)


def actors(data, split):
    return by_person(java_sed(data / "java-sed-video", "*.mp4"), split)


@cache
def spoken(path, vad=load_vad()):  # noqa: B008
    """A clip's sound at a set level, and the span of its speech."""
    phrases = find_phrases(vad, sound := read_sound(path))
    span = (
        Span(phrases[0].start, phrases[-1].span.end)
        if phrases
        else Span(0, sound.shape[1] / SAMPLE_RATE)
    )
    mono = sound.mean(0)
    return mono * 0.05 / (part(mono, span).std() + 1e-9), span


def part(sound, span):
    return sound[round(span.start * SAMPLE_RATE) : round(span.end * SAMPLE_RATE)]


def order(count, turns, rng):
    """Everyone speaks at least twice, and nobody twice in a row."""
    people = [*rng.permutation(count)] * 2
    while len(people) < turns:
        people.append(rng.choice([p for p in range(count) if p != people[-1]] or [0]))
    return people


def conversation(speakers, rng, seconds=60):
    """Turns of about 2 to 8 s in one room at one level, with pauses of 0 to 0.6 s between them."""
    pieces, turns, time = [], [], 0.0
    for person in order(len(speakers), seconds // 5, rng):
        wanted = time + rng.uniform(1.5, 7)
        while time < wanted:
            sound, span = spoken(speakers[person][rng.integers(len(speakers[person]))])
            piece = part(sound, span)[: round(max(2.5, wanted - time) * SAMPLE_RATE)]
            turns.append(Turn(Span(time, time + len(piece) / SAMPLE_RATE), person))
            pieces.append(np.append(piece, np.zeros(round(rng.uniform(0, 0.6) * SAMPLE_RATE))))
            time += len(pieces[-1]) / SAMPLE_RATE
    echo = rng.normal(size=4000) * np.exp(-np.arange(4000) / 700) * 0.02
    echo[0] = 1
    sound = fftconvolve(np.concatenate(pieces), echo)
    return sound + rng.normal(0, 0.002, len(sound)), turns


@cache
def frames(path):
    with Recording(path) as recording:
        packets = list(recording.packets(None, sound=False))
    times = [packet.time for packet in packets]
    shown = np.searchsorted(times, np.arange(0, recording.duration - 0.05, 1 / RATE) + 0.01) - 1
    height, width, _ = packets[0].pixels.shape
    scale = min(PANEL[0] / width, PANEL[1] / height)
    fit = np.array(
        [[scale, 0, (PANEL[0] - scale * width) / 2], [0, scale, (PANEL[1] - scale * height) / 2]]
    )
    return [cv2.warpAffine(packets[max(at, 0)].pixels, fit, PANEL) for at in shown]


def listening(path, count):
    """The actor before they speak, played to and fro: they breathe, blink and get ready."""
    quiet = frames(path)[: max(4, int((spoken(path)[1].start - 0.1) * RATE))]
    return list(islice(cycle(quiet + quiet[-2:0:-1]), count))


def staged(cast, rng, turns, *, together, chatter=False):
    """People who take turns: side by side, or cut to one at a time.

    With `chatter`, the listeners' lips move as well, to words that are not heard.
    """
    pictures, sounds, spans = [], [], []
    for person in order(len(cast), turns, rng):
        paths = [clips[rng.integers(len(clips))] for clips in cast]
        own, (sound, span) = frames(paths[person]), spoken(paths[person])
        spans.append(
            Turn(Span(*(len(pictures) / RATE + t for t in (span.start, span.end))), person)
        )
        length = len(own) * SAMPLE_RATE // RATE
        sounds.append(np.pad(sound, (0, length))[:length])
        views = [
            own if at == person
            else np.roll(np.resize(frames(path), np.shape(own)), RATE, 0) if chatter
            else listening(path, len(own))
            for at, path in enumerate(paths)
            if together or at == person
        ]  # fmt: skip
        pictures += [np.hstack(row) for row in zip(*views, strict=True)]
    return pictures, np.concatenate(sounds), spans


def write(path, sound, pictures=()):
    size = pictures[0].shape[1::-1] if pictures else None
    with MovieWriter(path, size, 48_000, crf=22) as writer:
        writer.sound(sound)
        for number, pixels in enumerate(pictures):
            writer.frame(Frame(number / RATE, pixels))
    return path
