"""Cutting one recording's speech into stretches of about six seconds, at its natural pauses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from demeanor.core.arrays import Array
from demeanor.core.observations import VOICE_STEP, Heard, Line, VoiceSteps, Word
from demeanor.core.span import Span

TARGET = 6.0  # seconds
LONGEST = 12.0
BREAK = 1.5  # a pause of this length always ends a stretch
LONG_LINE = 60  # words; a longer line of plain text is read by sentences
_SENTENCE_END = re.compile(r"[.!?\u2026\u3002\uff01\uff1f][\"'\u201d\u2019)]*$")
_CLAUSE_END = re.compile(r"[,;:\u3001\uff0c]$")


@dataclass(frozen=True, slots=True)
class Stretch:
    """One speaker's speech, from a word up to a segment."""

    span: Span
    speaker: int
    words: tuple[Word, ...] = ()
    language: str | None = None  # None if the text was given, not recognized
    english: tuple[Word, ...] = ()
    ends_phrase: bool = False

    @property
    def text(self) -> str:
        return "".join(word.text for word in self.words).strip()

    @property
    def translation(self) -> str:
        return "".join(word.text for word in self.english).strip()


def _joined(parts: Sequence[Stretch]) -> Stretch:
    return replace(
        parts[0],
        span=Span(parts[0].span.start, max(part.span.end for part in parts)),
        words=tuple(word for part in parts for word in part.words),
        english=tuple(word for part in parts for word in part.english),
    )


def _cut_cost(before: Stretch, after: Stretch) -> float:
    """How unnatural a cut is: least after a sentence and in a long pause."""
    pause = after.span.start - before.span.end
    wording = (
        0 if _SENTENCE_END.search(before.text) else 1 if _CLAUSE_END.search(before.text) else 2
    )
    return wording * 0.5 + (0.1 - min(pause, 0.6) / 2 if before.ends_phrase else 0.8)


def _divided(parts: Sequence[Stretch]) -> Iterator[Stretch]:
    """The parts joined into the stretches that best trade even length against natural cuts."""
    best: list[tuple[float, int]] = [(0.0, 0)]
    for end in range(1, len(parts) + 1):
        options: list[tuple[float, int]] = []
        for start in range(end - 1, max(-1, end - 200), -1):
            length = parts[end - 1].span.end - parts[start].span.start
            if length > LONGEST and options:
                break
            options.append((best[start][0] + ((length - TARGET) / 4) ** 2, start))
        cost, start = min(options)
        best.append(
            (cost + (_cut_cost(parts[end - 1], parts[end]) if end < len(parts) else 0), start)
        )
    cuts = [len(parts)]
    while cuts[-1]:
        cuts.append(best[cuts[-1]][1])
    return (_joined(parts[start:end]) for start, end in pairwise(reversed(cuts)))


def _pieces(heard: Heard, speakers: Array) -> Iterator[Stretch]:
    """A phrase as its words or, if it has none, as short pieces. Together they cover it."""
    words, wording = heard.wording.words, heard.wording
    if words:
        inner = [max(a.span.end, b.span.start) for a, b in pairwise(words)]
    else:
        changes = heard.steps.times[1:][
            (np.diff(speakers) != 0) | (np.arange(1, len(speakers)) % 30 == 0)
        ]
        inner = (changes - VOICE_STEP / 2).tolist()
    edges = np.maximum.accumulate([heard.span.start, *inner, heard.span.end]).tolist()
    homes = np.searchsorted(inner, [word.span.middle for word in wording.english])
    for at, (start, end) in enumerate(pairwise(edges)):
        step = min(
            int(np.searchsorted(heard.steps.times, (start + end - VOICE_STEP) / 2)),
            len(speakers) - 1,
        )
        english = tuple(
            word for word, home in zip(wording.english, homes, strict=True) if home == at
        )
        yield Stretch(
            Span(start, end),
            int(speakers[step]),
            words[at : at + 1],
            wording.language,
            english,
            at == len(inner),
        )


def from_speech(phrases: Sequence[Heard], steps: VoiceSteps, speakers: Array) -> list[Stretch]:
    """Stretches of recognized speech. `speakers` has the speaker of each step."""
    turns: list[list[Stretch]] = []
    for heard in phrases:
        for piece in _pieces(heard, speakers[steps.during(heard.span)]):
            last = turns[-1][-1] if turns else None
            same = last and (last.speaker, last.language) == (piece.speaker, piece.language)
            if not (last and same and piece.span.start - last.span.end < BREAK):
                turns.append([])
            turns[-1].append(piece)
    return [stretch for turn in turns for stretch in _divided(turn)]


def _spread(line: Line, speaker: int) -> list[Stretch]:
    """A line's words, sharing its time by their length."""
    texts = re.findall(r"\s*\S{1,40}", " " + line.text)
    edges = line.span.start + line.span.duration * np.cumsum([0, *map(len, texts)]) / (
        len(line.text) + 1
    )
    spans = [Span(start, end) for start, end in pairwise(edges.tolist())]
    return [
        Stretch(span, speaker, (Word(span, text),)) for span, text in zip(spans, texts, strict=True)
    ]


def _sentences(words: Sequence[Stretch]) -> Iterator[Stretch]:
    start = 0
    for end, word in enumerate(words, 1):
        if _SENTENCE_END.search(word.text) or end - start >= LONG_LINE or end == len(words):
            yield _joined(words[start:end])
            start = end


def from_lines(lines: Sequence[Line], speakers: Sequence[int]) -> list[Stretch]:
    """A stretch per line, except that long lines are cut and a sentence's short cues are joined."""
    stretches: list[Stretch] = []
    for line, speaker in zip(lines, speakers, strict=True):
        words, last = _spread(line, speaker), stretches[-1] if stretches else None
        if line.span.duration > LONGEST:
            stretches += _divided(words)
        elif len(words) > LONG_LINE and not line.span.end:
            stretches += _sentences(words)
        elif (
            last and line.span.end and last.speaker == speaker
            and not _SENTENCE_END.search(last.text)
            and 0 <= line.span.start - last.span.end + 0.01 < 0.5
            and line.span.end - last.span.start <= TARGET + 1
        ):  # fmt: skip
            stretches[-1] = _joined([last, *words])
        else:
            stretches.append(_joined(words))
    return stretches
