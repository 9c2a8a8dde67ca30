"""Transcribing phrases with Whisper, several to a window."""

import math
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from demeanor.core.observations import Word, Wording
from demeanor.core.options import Device
from demeanor.core.packets import SAMPLE_RATE, Phrase
from demeanor.core.span import Span
from demeanor.models.mel import HOP, log_mel

WINDOW = 30  # seconds; Whisper's input
# A shorter input costs far less. With these lengths Whisper base reads English as well as before;
# other sizes and languages are known to suffer, and get the whole window.
LEAST, SILENCE = 15, 5  # seconds: in all, and after the speech
GAP = 0.2  # seconds of silence put between phrases, so that no word straddles two
SLOWEST = 1.0  # words a second; fewer suggest that some were passed over
RETRIES = 3
Evidence = Mapping[str, float]  # for each language


def fits(phrases: Sequence[Phrase]) -> bool:
    return sum(phrase.span.duration + GAP for phrase in phrases) <= WINDOW - 0.5


@dataclass(frozen=True)
class _Window:
    phrases: Sequence[Phrase]
    starts: list[float]  # of each phrase, in the window
    seconds: float
    encoded: Any
    shortened: bool


def _loops(tokens: Sequence[int]) -> bool:
    """Whether the decoder got stuck, saying one thing over and over."""
    text = np.array(tokens, np.uint16).tobytes()
    return len(text) > 2.2 * len(zlib.compress(text))


class Transcriber:
    """Safe to call from `workers` threads at once."""

    def __init__(self, folder: Path, workers: int, device: Device, *, shorten: bool) -> None:
        from faster_whisper import WhisperModel

        self._least = LEAST if shorten else WINDOW
        self._whisper = WhisperModel(
            str(folder), device=device, compute_type="int8", cpu_threads=1, num_workers=workers
        )

    def __call__(
        self, phrases: Sequence[Phrase], choose_language: Callable[[Callable[[], Evidence]], str]
    ) -> list[Wording | None]:
        """What each phrase says; None for one that is not speech after all."""
        window = self._encode(phrases, self._least)
        language = choose_language(lambda: self._evidence(window))
        if language != "en" and window.shortened:
            window = self._encode(phrases)
        return self._transcribe(window, language, RETRIES)

    def _encode(self, phrases: Sequence[Phrase], least: int = WINDOW) -> _Window:
        sound, starts, at = np.zeros(WINDOW * SAMPLE_RATE, np.float32), [], 0
        for phrase in phrases:
            # Each at the same level, so that a quiet speaker is not passed over.
            sound[at : at + len(phrase.samples)] = phrase.samples / (phrase.samples.std() + 1e-7)
            starts.append(at / SAMPLE_RATE)
            at += len(phrase.samples) + round(GAP * SAMPLE_RATE)
        mel = log_mel(sound[:at], self._whisper.model.n_mels)
        length = min(WINDOW, max(least, math.ceil(at / SAMPLE_RATE) + SILENCE))
        missing = length * SAMPLE_RATE // HOP - len(mel)
        mel = np.pad(mel, ((0, missing), (0, 0)), constant_values=mel.min())
        encoded = self._whisper.encode(mel.T)
        return _Window(phrases, starts, at / SAMPLE_RATE, encoded, length < WINDOW)

    def _evidence(self, window: _Window) -> Evidence:
        chances = self._whisper.model.detect_language(window.encoded)[0]
        weight = min(1.0, window.seconds / 10)
        return {token[2:-2]: weight * np.log(chance + 1e-3) for token, chance in chances}

    def _transcribe(self, window: _Window, language: str, retries: int) -> list[Wording | None]:
        words, sure = self._decode(window, language, "transcribe")
        count = len(window.phrases)
        if words is None:
            return [None] * count
        paces = [len(some) / p.span.duration for some, p in zip(words, window.phrases, strict=True)]
        if window.shortened and min(paces) < SLOWEST:
            return self._transcribe(self._encode(window.phrases), language, retries)
        if not any(words) and count > 1:  # it got stuck: each half has less to trip on
            halves = window.phrases[: count // 2], window.phrases[count // 2 :]
            if retries:
                return [
                    w
                    for h in halves
                    for w in self._transcribe(self._encode(h), language, retries - 1)
                ]
        english = None
        if language != "en" and sure:
            english, clear = self._decode(window, language, "translate")
            english = english if clear else None
        wordings: list[Wording | None] = [
            Wording(tuple(some), language, tuple(english[at]) if english and some else ())
            for at, some in enumerate(words)
        ]
        # Whisper passes over a phrase now and then, above all one that repeats another.
        missed = [
            at for at in range(count) if not words[at] and window.phrases[at].span.duration > 0.9
        ]
        if retries and 0 < len(missed) < count:
            again = self._encode([window.phrases[at] for at in missed])
            for at, wording in zip(
                missed, self._transcribe(again, language, retries - 1), strict=True
            ):
                wordings[at] = wording
        return wordings

    def _decode(
        self, window: _Window, language: str, task: str
    ) -> tuple[list[list[Word]] | None, bool]:
        """Each phrase's words (None if there is no speech), and whether Whisper is sure of them."""
        from faster_whisper.tokenizer import Tokenizer
        from faster_whisper.transcribe import get_suppressed_tokens, merge_punctuations

        tokenizer = Tokenizer(self._whisper.hf_tokenizer, True, task, language)
        prompt = [*tokenizer.sot_sequence, tokenizer.no_timestamps]
        [result] = self._whisper.model.generate(
            window.encoded, [prompt], beam_size=1, return_scores=True, return_no_speech_prob=True,
            max_length=min(448, 64 + int(30 * window.seconds)),
            suppress_tokens=get_suppressed_tokens(tokenizer, [-1]),
        )  # fmt: skip
        tokens = [token for token in result.sequences_ids[0] if token < tokenizer.eot]
        likelihood = result.scores[0]  # the mean log probability of a token
        if result.no_speech_prob > 0.6 and likelihood < -0.6:
            return None, False
        placed: list[list[Word]] = [[] for _ in window.phrases]
        if not tokens or _loops(tokens):
            return placed, False
        frames = round(window.seconds * SAMPLE_RATE / HOP)
        [aligned] = self._whisper.find_alignment(tokenizer, [tokens], window.encoded, frames)
        merge_punctuations(aligned, "\"'“¿¡([{-", "\"'.。,，!！?？:：”)]}、")  # noqa: RUF001
        for entry in aligned:
            if entry["word"].strip():
                at, span = _place(window, Span(float(entry["start"]), float(entry["end"])))
                placed[at].append(Word(span, entry["word"], float(entry["probability"])))
        return placed, likelihood > -0.9


def _place(window: _Window, heard: Span) -> tuple[int, Span]:
    """The phrase that a word belongs to, and the word's time in the recording."""
    # Whisper lets a word start where the one before it ended, so its end says more.
    anchor = max(heard.middle, heard.end - 0.15)
    at = max(0, int(np.searchsorted(window.starts, anchor + GAP / 2)) - 1)
    phrase = window.phrases[at].span
    start, end = (np.array([heard.start, heard.end]) - window.starts[at]).clip(0, phrase.duration)
    return at, Span(phrase.start + float(start), phrase.start + float(end))
