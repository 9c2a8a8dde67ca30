"""Many files at once, and the tables of a study's design."""

import os
import shutil
import signal
import subprocess
import sys
import time
from datetime import time as clock

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import ANSWER, HOSTILE, SAMPLE, command, sound, table, wav

import demeanor
from demeanor.core.span import clock_time, read_time
from demeanor.study.design import read_designs
from demeanor.study.task import Task
from demeanor.study.worker import Worker

EVENTS = "file,start,end,label\ntalk.mp4,0,3.5,question\ntalk.mp4,4,9.5,answer\n"


def texts(folder, count):
    folder.mkdir()
    for number in range(count):
        (folder / f"{number}.txt").write_text("I love this so much!\n" * 40)
    return folder


def test_what_is_done_is_skipped_until_the_file_or_an_option_changes(tmp_path):
    folder, out = texts(tmp_path / "in", 3), tmp_path / "out"
    assert demeanor.analyze_study(folder, out).skipped == 0
    assert demeanor.analyze_study(folder, out).skipped == 3
    (folder / "1.txt").write_text("I hate this.")
    assert demeanor.analyze_study(folder, out).skipped == 2
    assert [row["fused_emotion"] for row in table(out / "summary.csv")] == ["joy", "anger", "joy"]
    assert demeanor.analyze_study(folder / "0.txt", out, fusion="sum").skipped == 0
    assert (out / "methods.txt").read_text().count("This holds for") == 2


def test_a_killed_run_resumes_and_leaves_nothing_half_written(tmp_path):
    folder, out = texts(tmp_path / "in", 12), tmp_path / "out"
    running = subprocess.Popen([sys.executable, "-m", "demeanor", "analyze", folder, "-o", out])
    while not list(out.glob("*/.done")):
        assert running.poll() is None
        time.sleep(0.02)
    running.kill()
    running.wait()
    study = demeanor.analyze_study(folder, out)
    assert study.skipped >= 1 and len(study.folders) == len(table(out / "summary.csv")) == 12
    assert not list(out.glob(".demeanor-*"))


def test_a_crash_costs_only_its_file(tmp_path):
    worker = Worker()
    crashed = worker.perform(
        Task(file=SAMPLE, folder=tmp_path / "a"),
        lambda *_: worker._process.send_signal(signal.SIGTERM),
    )
    (tmp_path / "b.txt").write_text("Hello.")
    after = worker.perform(Task(file=tmp_path / "b.txt", folder=tmp_path / "b"))
    worker.stop()
    assert "crashed" in crashed.error and SAMPLE.name in crashed.error and not crashed.fatal
    assert after.error is None and not (tmp_path / "a").exists()


def test_a_cluster_gives_the_same_results_though_a_worker_is_killed(tmp_path):
    from distributed import LocalCluster

    folder, killed = texts(tmp_path / "in", 8), []
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:

        def kill_one(*_):
            if not killed:
                killed.append(next(iter(cluster.workers.values())).pid)
                os.kill(killed[0], signal.SIGTERM)

        far = demeanor.analyze_study(
            folder, tmp_path / "far", scheduler=cluster.scheduler_address, progress=kill_one
        )
    near = demeanor.analyze_study(folder, tmp_path / "near")
    assert killed and not far.failed
    assert [demeanor.load(f).to_dict() for f in far.folders.values()] == [
        demeanor.load(f).to_dict() for f in near.folders.values()
    ]


def test_events_and_groups_give_tidy_tables_and_a_page(tmp_path, browser):
    (folder := tmp_path / "in").mkdir()
    shutil.copy(SAMPLE, folder / "talk.mp4")
    wav(folder / "a #1.wav", sound(*ANSWER))
    (tmp_path / "e.csv").write_text(EVENTS + "a #1,0:00,0:04,=answer\na #1,1:00,2:00,late\n")
    (tmp_path / "p.csv").write_text(
        f"File\tGroup\tage\nTALK\t{HOSTILE}\t31\na #1.wav\tcontrol\t40\n"
    )
    done = command(
        "analyze", "in", "--events", "e.csv", "--participants", "p.csv", "-o", "out", cwd=tmp_path
    )
    assert done.returncode == 0 and "before 1 event(s) start" in done.stderr
    assert command("people", tmp_path / "out" / "talk.mp4", "--name", "P1=Zoë").returncode == 0

    rows = {
        (r["file"], r["person"], r["event"]): r for r in table(tmp_path / "out" / "by_event.csv")
    }
    listens, answers = (rows["talk.mp4", "P1", event] for event in ("question", "answer"))
    assert (listens["voice_emotion"], listens["face_emotion"], listens["name"]) == (
        "",
        "joy",
        "Zoë",
    )
    assert answers["words_emotion"] == "joy" and float(answers["voice_coverage"]) > 0.7
    assert (answers["age"], rows["talk.mp4", "P2", "answer"]["is_subject"]) == ("31", "False")
    assert rows["a #1.wav", "P1", "'=answer"]["group"] == "control"
    assert rows["a #1.wav", "P1", "late"]["fused_coverage"] == "0.0"

    page = browser.new_page()
    page.goto((tmp_path / "out" / "study.html").as_uri())
    assert f"answer · {HOSTILE}" in page.inner_text("main") and not page.locator("img").count()
    page.get_by_role("link", name="a #1.wav").click()
    assert page.inner_text("h1") == "a #1.wav"


def events_of(path):
    return read_designs([file := path.with_name("talk.mp4")], path, None)[0][file].events


@pytest.mark.parametrize(
    "saved",
    [
        "Study\n\nFile;Start (s);END;Label\nTalk.MP4;0;3,5;question\n;;;\ntalk;4;9,5;answer".encode(
            "utf-8-sig"
        ),
        "onset\toffset\tstimulus\r\n0:00\t0:03.5\tquestion\r\n00:00:04\t0:09,5\tanswer".encode(
            "utf-16"
        ),
        b"path,start (ms),end (ms),label\nC:\\s\\talk.mp4,0,3500,question\n"
        b"/s/talk.mp4,4000,9500,answer",
    ],
)
def test_a_table_is_read_however_it_was_saved(tmp_path, saved):
    (tmp_path / "clean.csv").write_text(EVENTS)
    (tmp_path / "saved.csv").write_bytes(saved)
    assert events_of(tmp_path / "saved.csv") == events_of(tmp_path / "clean.csv")


def test_a_workbooks_times_are_read_as_they_were_typed(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("events")
    for row in ["A title"], [], ["start", "end", "label"], [clock(1, 30), clock(0, 2, 5), 7]:
        sheet.append(row)
    sheet["A4"].number_format, sheet["B4"].number_format = "h:mm", "mm:ss"
    book.save(tmp_path / "e.xlsx")
    [event] = events_of(tmp_path / "e.xlsx")
    assert (event.start, event.end, event.label) == (90, 125, "7")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("talk,5,2,a", "not after"),
        ("talk,soon,9,a", "not a time"),
        ("other,1,2,a", "none of the"),
        ("x,1,2,a", "could be"),
    ],
)
def test_a_table_that_cannot_be_meant_is_refused_with_its_cause(tmp_path, row, cause):
    (tmp_path / "e.csv").write_text(f"file,start,end,label\n{row}")
    files = [tmp_path / name for name in ("talk.mp4", "a/x.wav", "b/x.wav")]
    with pytest.raises(demeanor.InputError, match=cause):
        read_designs(files, tmp_path / "e.csv", None)


@given(st.floats(0, 90_000))
def test_a_time_reads_back_as_it_is_shown(seconds):
    assert read_time(clock_time(seconds)) == pytest.approx(seconds, abs=0.051)
