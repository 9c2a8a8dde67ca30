"""When the machine lets it down: one clear line, earlier results intact, and the next run works."""

import os
import shutil
import socket
import subprocess
import sys
import time

import pytest
from making import SAMPLE, command
from PIL import Image

import demeanor
from demeanor.models.manifest import FACE_FINDER
from demeanor.models.store import Store
from demeanor.report.folder import sweep


def files_in(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def is_one_line(run, *words):
    lines = run.stderr.splitlines()
    return run.returncode == 1 and len(lines) == 1 and all(word in lines[0] for word in words)


@pytest.fixture
def out(sample_folder, tmp_path):
    """A folder that holds the sample's result."""
    shutil.copytree(sample_folder, tmp_path / "out" / SAMPLE.name)
    return tmp_path / "out"


@pytest.mark.parametrize("room", [1000, 60_000, 250_000])
def test_a_full_disk(out, room):
    resource = pytest.importorskip("resource")
    before = files_in(out)
    run = command(
        "analyze", SAMPLE, "--out", out,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )  # fmt: skip
    assert is_one_line(run, "File too large", str(out)), run.stderr
    assert files_in(out) == before


def test_a_folder_that_cannot_be_written(out):
    blocked = out / SAMPLE.name / "result.json" / "deeper"  # which even root cannot make
    before = files_in(out)
    assert is_one_line(command("analyze", SAMPLE, "--out", blocked), "result.json")
    assert files_in(out) == before


def test_no_network_and_a_damaged_model(tmp_path):
    shutil.copytree(Store().get(FACE_FINDER), damaged := tmp_path / "models" / FACE_FINDER.name)
    (damaged / "face_landmark.tflite").write_bytes(b"cut short")
    with socket.socket() as closed:  # bound, but nobody listens
        closed.bind(("127.0.0.1", 0))
        index = f"http://127.0.0.1:{closed.getsockname()[1]}"
        run = command(
            "analyze", SAMPLE, "--out", tmp_path / "out", "--models", damaged.parent,
            env=os.environ | {"PIP_INDEX_URL": index, "HF_ENDPOINT": index, "NO_PROXY": "*"},
        )  # fmt: skip
    assert is_one_line(run, FACE_FINDER.name, "damaged"), run.stderr
    assert not (tmp_path / "out").exists()


def test_a_kill_at_any_moment(out):
    arguments = ["analyze", SAMPLE, "--out", out, "--fps", "4"]
    for pattern in ".demeanor-*", ".demeanor-*/result/*.mp4", ".demeanor-*/result/*.csv":
        old = set(out.glob(pattern))
        with subprocess.Popen([sys.executable, "-m", "demeanor", *arguments]) as process:
            while process.poll() is None and set(out.glob(pattern)) <= old:
                time.sleep(0.001)
            process.kill()
        assert demeanor.load(out / SAMPLE.name).people
    assert command(*arguments).returncode == 0
    assert demeanor.load(out / SAMPLE.name).options.fps == 4
    assert not list(out.glob(".demeanor-*"))


def test_a_gpu_that_is_not_there_is_refused(tmp_path):
    hidden = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    run = command("analyze", SAMPLE, "--out", tmp_path, "--device", "cuda", env=hidden)
    assert is_one_line(run, "no CUDA GPU")


@pytest.mark.parametrize(
    ("name", "make", "limit"),
    [
        ("a.txt", lambda path: path.write_text("a\n" * 600_000), "500,000 lines"),
        ("a.txt", lambda path: path.write_text("a" * 51_000_000), "50 MB"),
        ("a.png", lambda path: Image.new("1", (15_000, 15_000)).save(path), "210 megapixels"),
    ],
)
def test_input_past_a_limit_is_refused_in_little_memory(tmp_path, name, make, limit):
    resource = pytest.importorskip("resource")
    make(tmp_path / name)
    run = command(
        "analyze", name, cwd=tmp_path, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (500_000_000,) * 2),
    )  # fmt: skip
    assert is_one_line(run, name, limit), run.stderr


def test_a_scratch_folder_killed_before_its_lock_is_swept_but_not_a_new_one(tmp_path):
    for name in ".demeanor-old", ".demeanor-new":
        (tmp_path / name).mkdir()
    os.utime(tmp_path / ".demeanor-old", (0, 0))
    os.utime(tmp_path / ".demeanor-new", (time.time() + 60,) * 2)
    sweep(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == [".demeanor-new"]
