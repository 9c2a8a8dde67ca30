"""The whole `demeanor analyze` command against faster-whisper's transcript alone, in one run.

    python benchmarks/speed.py [--face CLIP] [--speech FOLDER]

The recording is three minutes of 720p30 H.264, made with ffmpeg from a looped clip of one face and
the first sound files under FOLDER. The transcript alone is Whisper base, int8, two threads, with
`vad_filter=True` and its model and sound loaded. Ours runs from process start to the report.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

SAMPLE = Path(__file__).parents[1] / "samples" / "synthetic.mp4"
TRANSCRIPT_ALONE = """
import pathlib, sys, time
from faster_whisper import WhisperModel
from demeanor.media.recording import read_sound
from demeanor.models import manifest, store
folder = store.Store().get(manifest.WHISPERS["base"])
model = WhisperModel(str(folder), compute_type="int8", cpu_threads=2)
sound = read_sound(pathlib.Path(sys.argv[1])).mean(0)
start = time.perf_counter()
list(model.transcribe(sound, vad_filter=True)[0])
print(time.perf_counter() - start)
"""


def make_recording(path, face, speech, seconds):
    sounds = (
        sorted(p for p in speech.rglob("*") if p.suffix in (".flac", ".wav"))[:60]
        if speech
        else [face]
    )
    sound = path.with_suffix(".wav")
    ffmpeg = ["ffmpeg", "-v", "error", "-y"]
    inputs = [part for file in sounds for part in ("-i", file)]
    subprocess.run(
        [*ffmpeg, *inputs, "-filter_complex", f"concat={len(sounds)}:v=0:a=1", sound], check=True
    )
    fill = "scale=1280:720:force_original_aspect_ratio=decrease,pad=1280:720:-1:-1,setsar=1,fps=30"
    loop = path.with_name("loop.mp4")
    subprocess.run(
        [*ffmpeg, "-i", face, "-an", "-vf", fill, "-pix_fmt", "yuv420p", loop], check=True
    )
    looped = [part for file in (loop, sound) for part in ("-stream_loop", "-1", "-i", file)]
    subprocess.run(
        [*ffmpeg, *looped, "-t", str(seconds), "-c:v", "copy", "-ar", "48000", path], check=True
    )


def whole_command(recording, out):
    """Seconds, and peak memory in megabytes."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "demeanor", "analyze", recording, "--out", out]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("demeanor failed")
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--face", type=Path, default=SAMPLE)
    parser.add_argument("--speech", type=Path)
    parser.add_argument("--seconds", type=int, default=180)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    with TemporaryDirectory() as scratch:
        recording = Path(scratch, "reference.mp4")
        make_recording(recording, args.face, args.speech, args.seconds)
        whole_command(SAMPLE, scratch)  # so that the models are downloaded
        ratios = []
        for number in range(args.rounds):
            alone = float(
                subprocess.check_output([sys.executable, "-c", TRANSCRIPT_ALONE, recording])
            )
            ours, peak = whole_command(recording, Path(scratch, str(number)))
            ratios.append(ours / alone)
            print(f"transcript alone {alone:.1f} s, demeanor {ours:.1f} s in {peak:.0f} MB")
    print(f"median ratio {statistics.median(ratios):.2f}")


if __name__ == "__main__":
    main()
