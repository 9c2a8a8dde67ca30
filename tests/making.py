"""Recordings for tests, made from the sample, and helpers to look at results."""

import csv
import re
import subprocess
import sys
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import httpx2
import numpy as np
from scipy.io import wavfile

from demeanor.core.packets import SAMPLE_RATE, Frame
from demeanor.media.recording import Recording, read_sound
from demeanor.media.writer import MovieWriter

SAMPLE = Path(__file__).parents[1] / "samples" / "synthetic.mp4"
HOSTILE = '</script><img src=x onerror="document.title=1">&amp;'
QUESTION, ANSWER = (0.0, 3.9), (3.9, 9.6)  # the sample's first two turns


def sound(start=0.0, end=None):
    return read_sound(SAMPLE)[0, round(start * SAMPLE_RATE) : end and round(end * SAMPLE_RATE)]


@cache
def _frames(path):
    with Recording(path) as recording:
        return list(recording.packets(25, sound=False))


def frames(start=0.0, end=99.0, path=SAMPLE):
    """25 frames a second."""
    return [frame.pixels for frame in _frames(path) if start <= frame.time < end]


def wav(path, samples):
    wavfile.write(path, SAMPLE_RATE, np.float32(samples).T)
    return path


def movie(path, pictures, samples=None, rate=25):
    with MovieWriter(
        path, pictures[0].shape[1::-1], samples is not None and 48_000, crf=20
    ) as writer:
        if samples is not None:
            writer.sound(samples)
        for number, pixels in enumerate(pictures):
            writer.frame(Frame(number / rate, np.ascontiguousarray(pixels)))
    return path


def speech(result, person=None):
    return [s for s in result.segments if s.spoken and person in (None, s.person)]


def words(result, person=None):
    return re.findall(r"[\w']+", " ".join(s.text or "" for s in speech(result, person)).lower())


def table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def command(*arguments, **options):
    return subprocess.run(
        [sys.executable, "-m", "demeanor", *map(str, arguments)],
        capture_output=True, encoding="utf-8", check=False, **options,
    )  # fmt: skip


@contextmanager
def served(folder, *options):
    arguments = [
        sys.executable,
        "-m",
        "demeanor",
        "serve",
        "--no-browser",
        "--port",
        "0",
        "--data",
        folder,
        *options,
    ]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://[^/]+", process.stdout.readline())[0]
            with httpx2.Client(base_url=address, trust_env=False, timeout=120) as client:
                yield client
        finally:
            process.kill()
