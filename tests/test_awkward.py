"""One recording in the forms that people's devices produce."""

import subprocess

import jiwer
import pytest
from making import speech, words

from demeanor import InputError

SAME = [
    "same-rotated.mp4", "same-variable-rate.mp4", "same-wide-pixels.mp4", "same-10-bit.MOV",
    "same-no-duration.webm", "same-late-clock.ts", "same-centre-channel.mkv",
    "same Entrevista nº 3 \u2013 面接 (final) 100%.MP4",
    "mirrored-and-turned.mp4", "plain.avi", "two-tracks.mkv", "4k.mp4",
]  # fmt: skip


@pytest.fixture(scope="module")
def folder(clips, ffmpeg, tmp_path_factory):
    made = tmp_path_factory.mktemp("awkward")
    subprocess.run(["bash", clips / "make-awkward.sh", clips / "talk-a.mp4", made], check=True)
    for arguments in (
        "-i plain.mp4 -vf hflip,vflip -c:a copy upside-down.mp4",
        "-i upside-down.mp4 -c copy -metadata:s:v rotate=180 mirrored-and-turned.mp4",
        "-i plain.mp4 -c:v mpeg4 -q:v 3 -bf 2 plain.avi",
        "-i silent-track.mp4 -i plain.mp4 -map 0 -map 1:a -c copy two-tracks.mkv",
        "-i plain.mp4 -vf scale=2560:2560,fps=10 -preset ultrafast -c:a copy 4k.mp4",
        "-i plain.mp4 -itsoffset 2 -i plain.mp4 -map 0:v -map 1:a -c copy late-sound.mkv",
    ):
        subprocess.run([ffmpeg, "-v", "error", *arguments.split()], check=True, cwd=made)
    return made


@pytest.fixture(scope="module")
def plain(analyzer, folder):
    return analyzer.analyze(folder / "plain.mp4")


def assert_same_speech(result, plain, later=0):
    [person] = result.people
    assert jiwer.wer(" ".join(words(plain)), " ".join(words(result))) <= 0.1
    assert speech(result)[0].start == pytest.approx(speech(plain)[0].start + later, abs=0.2)
    assert speech(result)[-1].end == pytest.approx(speech(plain)[-1].end + later, abs=0.2)
    for channel in "voice", "words":
        assert (
            getattr(person.summary, channel).emotion
            == getattr(plain.people[0].summary, channel).emotion
        )
    assert result.source.language == "en"


@pytest.mark.parametrize("name", SAME)
def test_the_same_recording_gives_the_same_result(analyzer, folder, plain, name):
    result = analyzer.analyze(folder / name)
    assert_same_speech(result, plain)
    assert result.people[0].summary.fused.emotion == plain.people[0].summary.fused.emotion
    assert result.source.duration == pytest.approx(plain.source.duration, abs=0.2)
    assert result.faces["time"][0] < 0.2 and result.notes == []
    for part in "x", "y", "width", "height":
        assert result.faces[part].mean() / result.source.width == pytest.approx(
            plain.faces[part].mean() / 512, abs=0.02
        )


@pytest.mark.parametrize("name", ["no-sound.mp4", "silent-track.mp4"])
def test_without_sound_the_face_is_read_throughout(analyzer, folder, name):
    result = analyzer.analyze(folder / name)
    assert result.people[0].coverage.face > 0.97 and speech(result) == [] and len(result.notes) == 1


@pytest.mark.parametrize(
    ("name", "later"),
    [
        ("sound-telephone.wav", 0),
        ("sound-quiet.wav", 0),
        ("sound-with-cover-art.mp3", 0),
        ("sound-after-40s.m4a", 40),
    ],
)
def test_sound_alone(analyzer, folder, plain, name, later):
    result = analyzer.analyze(folder / name)
    assert_same_speech(result, plain, later)
    assert result.source.kind == "sound" and not len(result.faces)


def test_sound_that_starts_late_stays_late(analyzer, folder, plain):
    result = analyzer.analyze(folder / "late-sound.mkv")
    assert speech(result)[0].start == pytest.approx(speech(plain)[0].start + 2, abs=0.2)


def test_picture(analyzer, folder):
    [person] = analyzer.analyze(folder / "picture.jpg").people
    assert person.summary.face


def test_a_file_cut_short_says_where(analyzer, folder, plain):
    result = analyzer.analyze(folder / "cut-short.mp4")
    assert 3 < result.source.duration < 6 and words(result)[:3] == words(plain)[:3]
    assert (
        len(result.notes) == 1
        and f"breaks off at 0:0{result.source.duration:.1f}" in result.notes[0]
    )


@pytest.mark.parametrize("name", ["bad-empty.mp4", "bad-web-page.mp4"])
def test_bad_files(analyzer, folder, name):
    with pytest.raises(InputError, match=name):
        analyzer.analyze(folder / name)
