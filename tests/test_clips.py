"""Real recordings, from ../shared/clips."""

import pytest
from making import speech, words


@pytest.fixture
def read(analyzer, clips):
    return lambda name: analyzer.analyze(clips / name)


def seen(result):
    return [person.id for person in result.people if person.summary.face]


@pytest.mark.parametrize(
    "name", ["talk-a.mp4", "talk-b.mp4", "portrait-small-face.mp4", "noisy-room.mp4"]
)
def test_one_talker_is_one_person_with_three_channels(read, name):
    [person] = read(name).people
    assert person.coverage.face > 0.9 and person.coverage.voice > 0.4 and person.summary.words


def test_an_actor_is_heard_seen_and_read_above_chance(read):
    shown = {
        "ANG": "anger",
        "DIS": "disgust",
        "FEA": "fear",
        "HAP": "joy",
        "NEU": "neutral",
        "SAD": "sadness",
    }
    right = 0
    for code, emotion in shown.items():
        result = read(f"1001_DFA_{code}_XX.flv")
        [segment] = speech(result)
        assert len(result.people) == 1 and segment.face and "forget" in words(result)
        right += segment.fused.emotion == emotion
    assert right >= 2


def test_the_right_hand_face_speaks(read):
    result = read("two-faces-one-speaker.mp4")
    left, right = sorted(seen(result), key=lambda p: result.faces.of_person(p)["x"].mean())
    assert speech(result, right) and not speech(result, left)


def test_small_faces_are_followed_through_cuts(read):
    result = read("debate-with-cuts.mp4")
    assert 1 <= len(seen(result)) <= 2 and speech(result)[-1].face.emotion == "joy"


def test_a_speaker_on_a_stage_is_found(read):
    result = read("stage-small-face.mp4")
    main = max(result.people, key=lambda person: person.coverage.face)
    assert main.coverage.face > 0.4 and len(words(result, main.id)) > 10


def test_a_silent_face_changes_its_expression_and_says_nothing(read):
    result = read("face-silent-track.mp4")
    [person] = result.people
    assert len(person.face_shares) >= 3 and not speech(result)


def test_a_face_is_read_only_while_it_is_there(read):
    result = read("face-comes-and-goes.mov")
    assert len(seen(result)) == 1 and 0.1 < result.people[0].coverage.face < 0.9


def test_a_cartoon_has_nobody(read):
    assert read("cartoon-no-face.mp4").people == []
