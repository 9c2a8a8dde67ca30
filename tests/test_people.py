"""Who is who, who is speaking, and correcting both afterwards."""

import cv2
import numpy as np
import pytest
from making import ANSWER, QUESTION, frames, movie, sound, speech, wav, words

import demeanor
from demeanor.core.packets import SAMPLE_RATE


def test_an_off_screen_speaker_is_a_person_without_a_face(sample):
    shown, unseen = sample.people
    assert shown.summary.face and unseen.summary.face is None
    assert "station" in words(sample, unseen.id) and "station" not in words(sample, shown.id)
    assert "wonderful" in words(sample, shown.id) and "wonderful" not in words(sample, unseen.id)
    listening = next(s for s in sample.segments if s.person == shown.id)
    assert (
        listening.end > 3 and listening.face and (listening.voice, listening.words) == (None, None)
    )


def test_voices_are_told_apart_without_a_picture(analyzer, tmp_path):
    result = analyzer.analyze(wav(tmp_path / "a.wav", sound()))
    assert [s.person for s in result.segments] == ["P1", "P2", "P1", "P2"]


def test_the_hint_sets_the_number_of_speakers(tmp_path):
    assert len(demeanor.analyze(wav(tmp_path / "a.wav", sound()), speakers=1).people) == 1


def test_a_channel_of_their_own_parts_even_one_voice(analyzer, tmp_path):
    turn = sound(*ANSWER)
    left, right = np.append(turn, turn * 0.15), np.append(turn * 0.1, turn * 0.6)
    result = analyzer.analyze(wav(tmp_path / "a.wav", [left, right]))
    assert [s.person for s in result.segments] == ["P1", "P2"]
    assert result.segments[1].start == pytest.approx(len(turn) / SAMPLE_RATE, abs=0.4)


def test_overlap_is_marked_and_its_tone_uncertain(analyzer, sample, tmp_path):
    question, answer = sound(*QUESTION), sound(*ANSWER)
    result = analyzer.analyze(wav(tmp_path / "a.wav", question + answer[: len(question)]))
    marked = [s for s in result.segments if s.overlap]
    assert marked and all(s.voice.uncertain for s in marked)
    assert not any(s.overlap for s in sample.segments)


@pytest.mark.parametrize("side", [0, 1])
def test_the_voice_goes_to_the_face_whose_mouth_moves(analyzer, tmp_path, side):
    talking, listening = frames(*ANSWER), frames(0, 3.5) + frames(0, 3.5)[::-1]
    pictures = [
        np.hstack((a, b)[:: 1 - 2 * side]) for a, b in zip(talking, listening, strict=False)
    ]
    result = analyzer.analyze(movie(tmp_path / "a.mp4", pictures, sound(*ANSWER)))
    assert len(result.people) == 2 and {s.person for s in speech(result)} == {f"P{side + 1}"}


def test_a_face_keeps_its_id_through_an_absence_and_a_cut(analyzer, tmp_path):
    empty = [np.full_like(frames()[0], 90)] * 30
    closer = [cv2.resize(f[:240, 100:520, :][:, ::-1], (640, 360)) for f in frames(5, 7)]
    result = analyzer.analyze(
        movie(tmp_path / "a.mp4", frames(0, 2) + empty + frames(2, 4) + closer)
    )
    assert len(result.people) == 1
    assert (
        not any(2.05 < time < 3.15 for time in result.faces["time"])
        and result.faces["time"][-1] > 6.9
    )


def test_a_small_face_is_found(analyzer, tmp_path):
    pictures = [
        np.pad(cv2.resize(f, (240, 135)), ((800, 145), (1500, 180), (0, 0))) for f in frames(4, 6)
    ]
    result = analyzer.analyze(movie(tmp_path / "a.mp4", pictures))
    assert len(result.people) == 1 and result.faces["width"].max() < 64


def test_a_poster_and_a_flash_are_not_people(analyzer, tmp_path):
    poster, rng = frames()[0][:, ::-1], np.random.default_rng(0)
    pictures = []
    for number, live in enumerate(frames(*ANSWER)):
        flash = poster if number == 50 else np.zeros_like(poster)
        shake = cv2.getRotationMatrix2D((900, 180), np.sin(number / 9), 1) + [
            [0, 0, 6 * np.sin(number / 5)],
            [0, 0, 0],
        ]
        scene = cv2.warpAffine(np.hstack([live, poster, flash]), shake, (1920, 360))
        pictures.append(cv2.add(scene, rng.integers(0, 8, scene.shape, np.uint8)))
    result = analyzer.analyze(movie(tmp_path / "a.mp4", pictures))
    assert len(result.people) == 1 and result.faces["x"].max() < 640
    assert any("poster" in note for note in result.notes)


def test_merging_fuses_a_voice_with_a_face(sample):
    merged = demeanor.merge(demeanor.rename(sample, "P2", "Sam"), "p1", "Sam")
    assert [(person.id, person.name) for person in merged.people] == [("P1", "Sam")]
    assert words(merged) == words(sample) and all(s.face and s.fused for s in speech(merged))


def test_two_faces_in_view_at_once_cannot_be_merged(analyzer, tmp_path):
    cv2.imwrite(str(tmp_path / "two.png"), np.hstack([frames()[0]] * 2))
    with pytest.raises(demeanor.DemeanorError, match="both in view"):
        demeanor.merge(analyzer.analyze(tmp_path / "two.png"), "P1", "P2")
