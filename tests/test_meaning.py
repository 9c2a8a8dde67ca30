"""Fusion's methods, and what is made of its result."""

import numpy as np
import pytest
from making import SAMPLE

import demeanor
from demeanor.core.labels import EMOTIONS, PAIRS
from demeanor.core.options import LEARNED
from demeanor.core.reading import Reading, WordsReading
from demeanor.core.result import Segment
from demeanor.core.table import Table
from demeanor.fusion.methods import RULES, fuse
from demeanor.meaning.balance import balance
from demeanor.meaning.expressions import with_groups
from demeanor.meaning.irony import irony


def reading(kind=Reading, more=None, **chances):
    return kind.of(
        EMOTIONS[:7], np.array([chances.get(e, 0.005) for e in EMOTIONS[:7]]), **more or {}
    )


def state(**channels):
    return fuse(RULES["reliability"], channels).state


def test_a_pair_needs_evidence_for_both_emotions():
    assert len(set(PAIRS.values())) == 24
    assert state(face=reading(fear=0.9), voice=reading(sadness=0.9)) == "despair"
    assert state(face=reading(fear=0.5, sadness=0.48)) == "fear"


def test_intensity_comes_from_intensity_and_not_from_certainty():
    assert state(voice=reading(more={"intensity": 0.1}, anger=0.99)) == "annoyance"
    assert state(voice=reading(more={"intensity": 0.9}, anger=0.6, fear=0.3)) == "rage"


def test_an_unreliable_channel_gives_way():
    channels = {
        "face": reading(more={"reliability": 0.1}, joy=0.95),
        "voice": reading(anger=0.7, joy=0.2),
    }
    assert fuse(RULES["reliability"], channels).emotion == "anger"
    assert fuse(RULES["product"], channels).emotion == "joy"


def test_kind_words_in_an_angry_voice_are_ironic_with_their_evidence():
    words = reading(WordsReading, {"polarity": "positive"}, joy=0.95)
    segment = Segment(
        start=0, end=3, person="P1", words=words, irony_words=0.05, voice=reading(anger=0.95)
    )
    assert irony(segment)["irony"] >= 0.5 and "anger" in irony(segment)["irony_evidence"]
    assert irony(segment.changed(voice=reading(neutral=0.95)))["irony"] < 0.5


def test_recurring_unfamiliar_expressions_are_grouped():
    def segment(**chances):
        face = reading(more={"unfamiliar": 0.9}, **chances)
        return Segment(
            start=0, end=1, person="P1", face=face, fused=fuse(RULES["sum"], {"face": face})
        )

    found = with_groups([segment(joy=0.5, anger=0.5), segment(fear=1), segment(joy=0.4, anger=0.6)])
    assert [(s.unfamiliar, s.expression) for s in found] == [
        (True, "U1"),
        (True, None),
        (True, "U1"),
    ]


def test_balance_describes_swings_and_is_withheld_for_a_short_recording(sample):
    valence = np.repeat([0.6, -0.4, 0.6, -0.4], 60)
    found = balance(
        Table({"time": np.arange(240) / 2, "valence": valence, "uncertain": valence > 9})
    )
    assert (found.positive, found.negative) == pytest.approx((0.5, 0.5), abs=0.05)
    assert found.swings_per_minute == pytest.approx(1.5, abs=0.1) and 25 < found.lingers < 31
    assert sample.people[0].balance is None


@pytest.mark.parametrize("method", ["vote", *LEARNED])
def test_each_method_fuses_the_sample_with_channels_missing(method, sample_folder, tmp_path):
    (tmp_path / "a.srt").write_text(
        "1\n00:00:04,000 --> 00:00:09,500\nIt was wonderful, I am so happy.\n"
    )
    result = demeanor.analyze(SAMPLE, fusion=method, transcript=tmp_path / "a.srt")
    assert all(s.fused.emotion == "joy" and s.fused.valence > 0 for s in result.of_person("P1"))
