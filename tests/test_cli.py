import json
import shutil

import av
import numpy as np
import pytest
from making import ANSWER, SAMPLE, command, frames, movie, sound, table

import demeanor


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.mp4", b"", "empty"),
        ("page.mp4", b"<html>Sign in</html>", "not a video"),
        ("list.mp4", b"ffconcat version 1.0\nfile other.mp4\n", "not a video"),
        ("torn.png", b"\x89PNG\r\n\x1a\n" + bytes(30), "damaged"),
        ("binary.txt", bytes(range(256)), "not readable as text"),
        ("blank.txt", b" \n\n", "no text"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    shutil.copy(SAMPLE, tmp_path / "other.mp4")
    before = sorted(tmp_path.iterdir())
    done = command("analyze", name, cwd=tmp_path)
    [line] = done.stderr.splitlines()
    assert done.returncode == 1 and name in line and cause in line
    assert sorted(tmp_path.iterdir()) == before


@pytest.mark.parametrize(
    "option", [("--fps", "0"), ("--language", "klingon"), ("--speech-model", "huge")]
)
def test_a_bad_option_gets_one_line(tmp_path, option):
    done = command("analyze", SAMPLE, *option, cwd=tmp_path)
    assert (
        done.returncode == 1 and len(done.stderr.splitlines()) == 1 and not any(tmp_path.iterdir())
    )


def test_a_folder_with_equal_names_a_bad_file_and_its_own_results_inside(tmp_path):
    for name, text in {
        "a/x.txt": "I love it!",
        "b/x.txt": "I hate it!",
        "bad.wav": "?",
        "a/skip.docx": "?",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    for _ in range(2):
        done = command("analyze", tmp_path, "--out", tmp_path / "out")
        assert done.returncode == 1 and len(done.stderr.splitlines()) == 1
        rows = table(tmp_path / "out" / "summary.csv")
        assert {row["folder"]: row["fused_emotion"] for row in rows} == {
            "x.txt": "joy",
            "x.txt (2)": "anger",
        }


def test_nothing_of_the_users_is_overwritten(tmp_path):
    (tmp_path / "a.txt").write_text("Hello there.")
    assert command("analyze", "a.txt", "--out", ".", cwd=tmp_path).returncode == 0
    (tmp_path / "a.txt (2)" / "my notes.md").write_text("mine")
    assert command("analyze", "a.txt", "--out", ".", cwd=tmp_path).returncode == 0
    assert (tmp_path / "a.txt").read_text() == "Hello there."
    assert (tmp_path / "a.txt (2)" / "my notes.md").read_text() == "mine"

    (tmp_path / "summary.csv").write_text("my,own\n")
    before = contents(tmp_path)
    assert command("analyze", "a.txt", "--out", ".", cwd=tmp_path).returncode == 1
    assert contents(tmp_path) == before


def test_a_failed_run_keeps_the_earlier_result(tmp_path):
    (tmp_path / "a.txt").write_text("Hello there.")
    command("analyze", "a.txt", cwd=tmp_path)
    before = contents(tmp_path / "demeanor-results")
    (tmp_path / "a.txt").write_text("\n")
    assert command("analyze", "a.txt", cwd=tmp_path).returncode == 1
    assert contents(tmp_path / "demeanor-results") == before != {}


def test_text_is_no_formula_and_no_markup(tmp_path):
    (tmp_path / "=[red]x.txt").write_text("=1+1 is great\n@home again")
    done = command("analyze", "=[red]x.txt", "--out", "out", cwd=tmp_path)
    assert "=[red]x.txt" in done.stdout
    assert table(tmp_path / "out" / "summary.csv")[0]["file"] == "'=[red]x.txt"
    rows = table(tmp_path / "out" / "=[red]x.txt" / "segments.csv")
    assert [row["text"] for row in rows] == ["'=1+1 is great", "'@home again"]


def test_naming_and_merging_rewrites_every_file(sample_folder, tmp_path):
    folder = shutil.copytree(sample_folder, tmp_path / "a.mp4")
    (tmp_path / "summary.csv").write_text("fused_emotion\n")
    assert command("people", folder, "--merge", "P1,P2", "--name", "P1=Zoë").returncode == 0
    assert [p["name"] for p in json.loads((folder / "result.json").read_bytes())["people"]] == [
        "Zoë"
    ]
    assert {
        row["name"]
        for path in (folder / "segments.csv", tmp_path / "summary.csv")
        for row in table(path)
    } == {"Zoë"}
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert "Zoë" in page and 'id="preview"' in page
    refused = command("people", folder, "--name", "P7=X")
    assert refused.returncode == 1 and "P1 (Zoë)" in refused.stderr


def test_a_stored_result_is_saved_again_as_it_was(sample, sample_folder, tmp_path):
    folder = shutil.copytree(sample_folder, tmp_path / "a.mp4")
    before = contents(folder)
    demeanor.save(sample, folder)
    assert contents(folder) == before


def test_overlay_keeps_every_frame_and_marks_the_face(tmp_path):
    pictures = frames(*ANSWER)
    done = command(
        "analyze",
        movie(tmp_path / "a.mp4", pictures, sound(*ANSWER)),
        "--overlay",
        "--out",
        tmp_path / "out",
    )
    assert (done.returncode, done.stderr) == (0, "")
    with av.open(tmp_path / "out" / "a.mp4" / "overlay.mp4") as container:
        assert container.streams.audio
        drawn = [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]
    changed = np.abs(drawn[60].astype(int) - pictures[60]).max(2) > 80
    assert (
        len(drawn) == len(pictures)
        and changed[60:260, 230:420].sum() > 500
        and not changed[:300, 500:].any()
    )


def test_models_are_listed_with_their_licences(tmp_path):
    listed = command("models", "--models", tmp_path).stdout.splitlines()
    assert any(
        all(part in line for part in ("whisper-base", "to fetch", "Apache-2.0")) for line in listed
    )
