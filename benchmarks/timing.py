"""What the speed benchmarks share: made-up recordings, and timing a command."""

import os
import subprocess
import sys
import time
from pathlib import Path

SAMPLE = Path(__file__).parents[1] / "samples" / "synthetic.mp4"


def ffmpeg(*arguments):
    subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, arguments)], check=True)


def make_recording(path, face, speech, seconds, size=(1280, 720), more=""):
    """A looped clip at 30 frames a second, with the first sound files under `speech`."""
    sounds = sorted(p for p in speech.rglob("*") if p.suffix in (".flac", ".wav")) if speech else []
    sounds, sound = sounds[:60] or [face], path.with_suffix(".wav")
    inputs = [part for file in sounds for part in ("-i", file)]
    ffmpeg(*inputs, "-filter_complex", f"concat={len(sounds)}:v=0:a=1", sound)
    fill = "scale={0}:{1}:force_original_aspect_ratio=decrease,pad={0}:{1}:-1:-1".format(*size)
    loop = path.with_name("loop.mp4")
    ffmpeg("-i", face, "-an", "-vf", f"{fill},setsar=1,fps=30{more}", "-pix_fmt", "yuv420p", loop)
    looped = [part for file in (loop, sound) for part in ("-stream_loop", "-1", "-i", file)]
    ffmpeg(*looped, "-t", seconds, "-c:v", "copy", "-ar", "48000", "-aac_coder", "fast", path)
    return path


def timed(*arguments):
    """The seconds of a `demeanor` command, and its largest process's peak memory in megabytes."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "demeanor", *map(str, arguments)]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit("demeanor failed")
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
