"""The whole pipeline, with the real models, on the sample and on recordings made from it."""

import json
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import cv2
import jsonschema
import numpy as np
import pytest
from making import ANSWER, SAMPLE, frames, movie, sound, speech, table, wav, words
from PIL import Image

import demeanor
from demeanor.core.packets import SAMPLE_RATE, Sound
from demeanor.core.span import tick
from demeanor.media.recording import Recording
from demeanor.pipeline.stream import observe

SCHEMA = Path(__file__).parents[1] / "docs" / "result.schema.json"


def test_all_three_channels_are_read_and_fused(sample):
    happy = next(s for s in speech(sample) if "happy" in s.text)
    assert (happy.face.emotion, happy.words.emotion, happy.fused.emotion) == ("joy",) * 3
    assert happy.words.polarity == "positive" and happy.fused.valence > 0
    assert happy.voice and happy.irony < 0.5
    afraid = next(s for s in speech(sample) if "afraid" in s.text)
    assert (afraid.words.emotion, afraid.words.polarity) == ("fear", "negative")
    assert sample.source.language == "en" and sample.notes == []


def test_the_published_schema_is_current_and_describes_the_file(sample, sample_folder):
    schema = json.loads(SCHEMA.read_text())
    assert schema == demeanor.Result.model_json_schema(mode="serialization")
    stored = json.loads((sample_folder / "result.json").read_text())
    jsonschema.validate(stored, schema)
    assert stored["versions"].keys() >= {"demeanor", "face", "voice", "words", "whisper-base"}


def test_writing_files_changes_nothing_and_a_second_run_repeats_the_first(analyzer, sample_folder):
    assert analyzer.analyze(SAMPLE).to_dict() == json.loads(
        (sample_folder / "result.json").read_text()
    )


def test_tables(sample, sample_folder):
    faces = table(sample_folder / "faces.csv")
    assert list(faces[0])[:6] == ["time", "person", "x", "y", "width", "height"]
    assert len(faces) == pytest.approx(5 * sample.source.duration, abs=2)
    assert all(250 < int(row["x"]) + int(row["width"]) / 2 < 390 for row in faces)
    assert all(float(row["AU12_r"]) > 1.5 for row in faces), "a held smile is not taken for rest"
    assert {row["AU45_r"] for row in faces} == {""}, "blinks need a higher rate"
    assert [row["text"] or None for row in table(sample_folder / "segments.csv")] == [
        s.text for s in sample.segments
    ]
    times = [
        float(row["time"]) for row in table(sample_folder / "timeline.csv") if row["person"] == "P2"
    ]
    assert (
        set(np.diff(times)) == {0.5} and times[0] == 0 and times[-1] > sample.source.duration - 0.6
    )


def test_one_persons_segments_do_not_overlap(sample):
    for person in sample.people:
        own = [s for s in sample.segments if s.person == person.id]
        assert all(a.end <= b.start for a, b in pairwise(own))


@pytest.mark.parametrize("fps", [1, 25])
def test_fps_sets_the_rate_of_readings(fps, tmp_path):
    result = demeanor.analyze(movie(tmp_path / "a.mp4", frames(0, 3)), fps=fps)
    assert len(result.faces) == 3 * fps
    assert np.isnan(result.faces["AU45_r"]).all() == (fps < 15)
    assert result.people[0].coverage.face == 1


def test_sound_in_chunks_of_any_size_is_heard_the_same(analyzer):
    def heard(size):
        samples = sound(*ANSWER)[None]
        packets = (Sound(samples[:, at : at + size]) for at in range(0, samples.size, size))
        return [
            (h.span, h.wording, h.steps.tone["emotion"].tolist())
            for h in observe(packets, analyzer.toolkit)
        ]

    assert heard(333) == heard(50_000) != []


def _noises():
    rng, time = np.random.default_rng(0), np.arange(8 * SAMPLE_RATE) / SAMPLE_RATE
    notes = np.repeat(220 * 2 ** (rng.integers(0, 12, 16) / 12), SAMPLE_RATE // 2)
    return {
        "silence": 0 * time,
        "hiss": rng.normal(0, 0.1, len(time)),
        "rumble": np.cumsum(rng.normal(0, 0.001, len(time))),
        "bursts": rng.normal(0, 0.2, len(time)) * (time % 1 < 0.3),
        "tune": sum(np.sin(2 * np.pi * k * notes * time) / k for k in (1, 2, 3, 4))
        * np.exp(-(time % 0.5) * 4)
        / 4,
    }


@pytest.mark.parametrize("kind", _noises())
def test_no_text_is_invented(analyzer, kind, tmp_path):
    result = analyzer.analyze(wav(tmp_path / "a.wav", _noises()[kind]))
    assert (result.people, result.segments, result.notes) == ([], [], ["No speech was found."])


@pytest.mark.parametrize(
    "gains", [(1, -1), (0, 1), (0.02,), (0, 0, 1, 0, 0, 0, 0, 0), (1, 1, -1, -1)]
)
def test_speech_survives_any_layout_polarity_and_level(analyzer, gains, tmp_path):
    result = analyzer.analyze(wav(tmp_path / "a.wav", np.outer(gains, sound(*ANSWER))))
    assert words(result)[:3] == ["it", "was", "wonderful"] and len(result.people) == 1


def test_a_long_turn_is_cut_into_segments_and_loses_no_words(analyzer, tmp_path):
    result = analyzer.analyze(wav(tmp_path / "a.wav", np.tile(sound(*ANSWER), 7)))
    assert words(result).count("wonderful") == words(result).count("evening") == 7
    assert all(3 < s.span.duration < 9 for s in result.segments)


def test_a_picture_gives_a_person_per_face(analyzer, tmp_path):
    Image.fromarray(np.hstack([frames()[0], frames()[0][:, ::-1]])).save(tmp_path / "two.png")
    result = analyzer.analyze(tmp_path / "two.png")
    assert [(s.person, s.start, s.end, s.fused.emotion) for s in result.segments] == [
        ("P1", 0, 0, "joy"),
        ("P2", 0, 0, "joy"),
    ]
    assert result.faces["x"][0] < 640 < result.faces["x"][1]


def test_a_turned_picture_is_read_upright(analyzer, tmp_path):
    picture = Image.fromarray(frames()[0])
    exif = Image.Exif()
    exif[274] = 6
    picture.save(tmp_path / "plain.jpg")
    picture.rotate(90, expand=True).save(tmp_path / "turned.JPG", exif=exif)
    plain, turned = (
        analyzer.analyze(tmp_path / name).faces for name in ("plain.jpg", "turned.JPG")
    )
    assert all(abs(plain[name] - turned[name]) <= 3 for name in ("x", "y", "width", "height"))


def test_a_picture_without_a_face_is_not_neutral(analyzer, tmp_path):
    Image.fromarray(frames()[0][:, :200]).save(tmp_path / "flag.png")
    result = analyzer.analyze(tmp_path / "flag.png")
    assert (result.people, result.segments, result.notes) == ([], [], ["No face was found."])


def test_grey_dim_video_is_read(analyzer, tmp_path):
    dim = [
        np.repeat((f @ [0.8, 0.2, 0] * 0.35 + 30)[..., None], 3, 2).astype(np.uint8)
        for f in frames(*ANSWER)
    ]
    result = analyzer.analyze(movie(tmp_path / "a.mp4", dim, sound(*ANSWER)))
    [person] = result.people
    assert person.summary.face.emotion == "joy" and person.summary.voice


def test_an_analysis_imports_no_training_library():
    program = f"import demeanor, sys; demeanor.analyze({str(SAMPLE)!r}); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "onnxruntime" in modules and not {"torch", "tensorflow", "demeanor.training"} & {
        *modules
    }


def test_a_face_that_fills_the_frame_is_found(analyzer, sample, tmp_path):
    x, y, width, height = (int(sample.faces[name][0]) for name in ("x", "y", "width", "height"))
    tight = [cv2.resize(f[y : y + height, x : x + width], (224, 224)) for f in frames(0, 2)]
    Image.fromarray(tight[0]).save(tmp_path / "a.png")
    for path in tmp_path / "a.png", movie(tmp_path / "a.mp4", tight):
        assert [person.summary.face.emotion for person in analyzer.analyze(path).people] == ["joy"]


@pytest.mark.parametrize("between", [0, 3, 16])
def test_every_moment_has_a_frame_however_the_video_is_coded(ffmpeg, between, tmp_path):
    coding = ["-x264-params", f"bframes={between}:b-adapt=0:b-pyramid=none", "-t", "4"]
    subprocess.run([ffmpeg, "-v", "error", "-i", SAMPLE, *coding, tmp_path / "a.mp4"], check=True)
    with Recording(tmp_path / "a.mp4") as recording:
        packets = list(recording.packets(10, lead=2))
    assert [tick(p.time, 10) for p in packets if not isinstance(p, Sound)] == list(range(40))
    assert [p.last for p in packets if isinstance(p, Sound)].count(True) == 1
