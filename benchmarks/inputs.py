"""Time and peak memory on inputs of every kind and size, and through each interface.

python benchmarks/inputs.py --data CORPORA [cold] [video] [many] [interfaces] [hours]
"""

import re
import shutil
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2
from arguments import run_parts
from playwright.sync_api import sync_playwright
from timing import SAMPLE, ffmpeg, make_recording, timed

import demeanor
from demeanor.training.corpora.text import dailydialog

SENTENCE = "I am so glad that you came."
FOUR = ",split[a][b];[a][b]hstack,split[c][d];[c][d]vstack"


@contextmanager
def scratch():
    with TemporaryDirectory() as name:
        yield Path(name)


def row(name, path, rounds=1):
    with scratch() as out:
        runs = [timed("analyze", path, "--out", out / str(number)) for number in range(rounds)]
    print("{}: {:.1f} s, {:.0f} MB".format(name, *statistics.median_low(runs)), flush=True)


def recording(data, folder, seconds, *how):
    face = min(data.glob("java-sed-video/**/*.mp4"))
    return make_recording(folder / "a.mp4", face, data / "librispeech", seconds, *how)


def cold(data, _):
    print(f"--help: {statistics.median(timed('--help')[0] for _ in range(5)):.2f} s")
    with scratch() as folder:
        (folder / "a.txt").write_text(SENTENCE)
        row("a sentence", folder / "a.txt", 5)
    row("a picture", min(data.glob("london/**/*.jpg")), 5)
    row("a clip of 3 s", min(data.glob("ravdess/**/*.wav")), 3)


def video(data, _):
    with scratch() as folder:
        row("a minute of 1080p, upright", recording(data, folder, 60, (1080, 1920)))
        row("a minute of 4K", recording(data, folder, 60, (3840, 2160)))
        row("a minute of 720p, four faces", recording(data, folder, 60, (640, 360), FOUR))
        ffmpeg("-stream_loop", "-1", "-i", folder / "a.wav", "-t", 300, folder / "a.mp3")
        row("5 minutes of sound", folder / "a.mp3")


def many(data, _):
    for name, pattern in ("pictures", "genki4k/**/*.jpg"), ("clips", "crema-d/**/*.wav"):
        with scratch() as folder:
            for path in sorted(data.glob(pattern))[:1000]:
                shutil.copy(path, folder)
            row(f"1,000 {name}", folder)
    with scratch() as folder:
        lines = [item.content for item in dailydialog(data / "tables" / "dailydialog")]
        (folder / "a.txt").write_text("\n".join((lines * 2)[:100_000]), encoding="utf-8")
        row("100,000 lines", folder / "a.txt")


def warm(name, work, rounds):
    times = []
    for _ in range(rounds + 1):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    print(f"{name}: {statistics.median(times[1:]):.3f} s", flush=True)


def interfaces(*_):
    """With the models loaded."""
    row("command, the sample", SAMPLE, 3)
    analyzer = demeanor.Analyzer()
    warm("Python, a sentence", lambda: analyzer.analyze_text(SENTENCE), 50)
    warm("Python, the sample", lambda: analyzer.analyze(SAMPLE), 3)
    warm("live, the sample unpaced", lambda: list(analyzer.live(SAMPLE, paced=False)), 3)
    serve = [sys.executable, "-m", "demeanor", "serve", "--no-browser", "--port", "0", "--data"]
    with scratch() as jobs, subprocess.Popen([*serve, jobs], stdout=subprocess.PIPE) as server:
        address = re.search(r"http://[^/]+", server.stdout.readline().decode())[0]
        client = httpx2.Client(base_url=address, trust_env=False)

        def upload():
            job = client.post("/api/jobs?name=a.mp4", content=SAMPLE.read_bytes()).json()["id"]
            while client.get(f"/api/jobs/{job}/result").status_code == 409:
                time.sleep(0.05)

        try:
            warm("HTTP, a sentence", lambda: client.post("/api/text", json={"text": SENTENCE}), 50)
            warm("HTTP, the sample", upload, 3)
        finally:
            server.terminate()


def hours(data, _):
    with scratch() as folder:
        short = recording(data, folder, 720)
        ffmpeg("-stream_loop", "9", "-i", short, "-c", "copy", long := folder / "long.mp4")
        for minutes, path in (12, short), (120, long):
            seconds, peak = timed("analyze", path, "--out", folder / "out")
            print(f"{minutes} minutes: {seconds / minutes:.2f} s each, {peak:.0f} MB", flush=True)
        report = folder / "out" / long.name / "report.html"
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            start = time.perf_counter()
            page.goto(report.as_uri())
            page.wait_for_function("document.querySelector('video').readyState > 0")
            opened = time.perf_counter() - start
        print(f"its report of {report.stat().st_size / 1e6:.0f} MB opens in {opened:.1f} s")


if __name__ == "__main__":
    run_parts(__doc__, cold, video, many, interfaces, hours)
