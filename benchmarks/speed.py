"""The whole `demeanor analyze` command against faster-whisper's transcript alone, in one run.

    python benchmarks/speed.py [--face CLIP] [--speech FOLDER] [--stack PYTHON]

The recording is three minutes of 720p30 H.264, made with ffmpeg from a looped clip of one face and
the first sound files under FOLDER. The transcript alone is Whisper base, int8, two threads, with
`vad_filter=True` and its model and sound loaded. Ours runs from process start to the report.
PYTHON is one that can run stack.py.
"""

import argparse
import statistics
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import SAMPLE, make_recording, timed

from demeanor.models.manifest import WHISPERS
from demeanor.models.store import Store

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


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--face", type=Path, default=SAMPLE)
    parser.add_argument("--speech", type=Path)
    parser.add_argument("--seconds", type=int, default=180)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--stack", type=Path)
    args = parser.parse_args()
    with TemporaryDirectory() as scratch:
        recording = Path(scratch, "reference.mp4")
        make_recording(recording, args.face, args.speech, args.seconds)
        timed("analyze", SAMPLE, "--out", scratch)  # so that the models are downloaded
        ratios = []
        for number in range(args.rounds):
            alone = float(
                subprocess.check_output([sys.executable, "-c", TRANSCRIPT_ALONE, recording])
            )
            ours, peak = timed("analyze", recording, "--out", Path(scratch, str(number)))
            ratios.append(ours / alone)
            print(f"transcript alone {alone:.1f} s, demeanor {ours:.1f} s in {peak:.0f} MB")
        print(f"median ratio {statistics.median(ratios):.2f}")
        if args.stack:
            whisper = Store().get(WHISPERS["base"])
            script = Path(__file__).with_name("stack.py")
            stack = float(
                subprocess.check_output([args.stack, script, recording, whisper]).split()[-1]
            )
            print(f"the stack {stack:.0f} s, of which demeanor takes {ours / stack:.1%}")


if __name__ == "__main__":
    main()
