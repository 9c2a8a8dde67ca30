"""Seeded property tests of time, segments and fusion."""

from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from demeanor.core.labels import CHANNELS, EMOTIONS
from demeanor.core.observations import VOICE_STEP, Line
from demeanor.core.reading import Reading
from demeanor.core.span import Span, covered, without
from demeanor.face.crop import Square
from demeanor.fusion import methods
from demeanor.people.voices import SWITCH, best_path
from demeanor.pipeline.segments import LONGEST, from_lines

spans = st.lists(st.integers(0, 60), min_size=2, max_size=2).map(lambda pair: Span(*sorted(pair)))


def readings(count):
    chances = st.lists(st.floats(1e-3, 1), min_size=count, max_size=count)
    return st.none() | chances.map(lambda p: Reading.of(EMOTIONS[:count], np.array(p)))


def fuse(*readings):
    channels = {name: r for name, r in zip(CHANNELS, readings, strict=True) if r}
    return methods.fuse(methods.RULES["reliability"], channels)


@given(spans, st.lists(spans))
def test_holes_and_what_is_left_make_the_whole(whole, holes):
    left = list(without(whole, sorted(holes)))
    assert not any(part.overlap(hole) for part in left for hole in holes)
    assert covered([*left, *holes]) == covered([whole, *holes])


@given(
    st.lists(
        st.sampled_from(["so", "well,", "done.", "extraordinarily"]), min_size=30, max_size=200
    ),
    st.floats(1, 100),
)
def test_cutting_a_line_keeps_its_words_and_its_time(words, seconds):
    stretches = from_lines([Line(Span(5, 5 + seconds), " ".join(words))], [0])
    assert " ".join(s.text for s in stretches).split() == words
    assert (stretches[0].span.start, stretches[-1].span.end) == pytest.approx((5, 5 + seconds))
    assert all(a.span.end == b.span.start for a, b in pairwise(stretches))
    assert all(s.span.duration <= LONGEST + 1e-9 or len(s.words) == 1 for s in stretches)


@given(readings(8), readings(7), readings(10))
def test_fusion_gives_a_distribution_from_whatever_is_there(face, voice, words):
    present, fused = [r for r in (face, voice, words) if r], fuse(face, voice, words)
    if not present:
        assert fused is None
        return
    assert sum(fused.probabilities.values()) == pytest.approx(1, abs=1e-3)
    assert fused.probabilities.keys() == {label for r in present for label in r.probabilities}
    assert min(r.valence for r in present) <= fused.valence <= max(r.valence for r in present)
    assert fused.uncertain or not all(r.uncertain for r in present)


def test_a_label_that_a_channel_cannot_tell_is_no_evidence_against():
    face = Reading.of(EMOTIONS[:8], np.array([1] * 7 + [60]))
    assert fuse(face, Reading.of(EMOTIONS[:7], np.ones(7)), None).emotion == "contempt"


@given(st.integers(0, 10**6))
def test_the_best_path_is_the_best(seed):
    scores = np.random.default_rng(seed).normal(0, 2, (5, 3))

    def worth(path):
        return scores[range(5), path].sum() - SWITCH * np.count_nonzero(np.diff(path))

    found = best_path(scores, np.arange(5) * VOICE_STEP)
    assert worth(found) == pytest.approx(max(map(worth, product(range(3), repeat=5))))


@given(st.integers(0, 900), st.integers(0, 700), st.integers(300, 1200), st.floats(-3, 3))
def test_a_large_square_is_cut_where_a_small_one_is(x, y, side, angle):
    small = np.add.outer(np.arange(175) * 0.5, np.arange(225) * 0.7).astype(np.uint8)
    large = Square(x, y, side, angle).cut(small.repeat(4, 0).repeat(4, 1), 48)
    assert (
        np.abs(large.astype(int) - Square(x / 4, y / 4, side / 4, angle).cut(small, 48)).max() <= 3
    )
