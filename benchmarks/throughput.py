"""A study of 200 mixed files: two workers against one that is held to one core. Linux only.

python benchmarks/throughput.py --data CORPORA
"""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from arguments import run_parts

MIX = {"java-sed-video/**/*.mp4": 20, "ravdess/**/*.wav": 40, "genki4k/**/*.jpg": 100}


def timed(folder, out, cores):
    command = [sys.executable, "-m", "demeanor", "analyze", folder, "--out", out]
    chosen, start = sorted(os.sched_getaffinity(0))[:cores], time.perf_counter()
    subprocess.run(
        command,
        check=True,
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: os.sched_setaffinity(0, chosen),
    )
    return time.perf_counter() - start


def study(data, _):
    with TemporaryDirectory() as name:
        (folder := Path(name, "inputs")).mkdir()
        for pattern, count in MIX.items():
            for path in sorted(data.glob(pattern))[:count]:
                shutil.copy(path, folder)
        for number, path in enumerate(sorted(data.glob("librispeech/**/*.trans.txt"))[:40]):
            shutil.copy(path, folder / f"{number}.txt")
        one, two, again = (timed(folder, Path(name, str(n)), n) for n in (1, 2, 2))
        results = [
            [p.read_bytes() for p in sorted(Path(name, n).glob("*/result.json"))] for n in "12"
        ]
    print(f"{len(results[0])} files: one core {one:.0f} s, two {two:.0f} s, {one / two:.2f} times")
    print(f"identical: {results[0] == results[1]}; a second run: {again:.1f} s")


if __name__ == "__main__":
    run_parts(__doc__, study)
