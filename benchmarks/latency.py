"""How soon live events come, and whether memory stays flat, for a file played at its own pace.

python benchmarks/latency.py RECORDING
"""

import resource
import sys
import time
from collections import defaultdict

import numpy as np

import demeanor


def main(path):
    run, delays, memory = demeanor.live(path), defaultdict(list), {}
    started = time.monotonic()  # before the file is opened, which counts against us
    for event in run:
        delays[event["type"]].append(time.monotonic() - started - event["time"])
        memory[int(event["time"] // 60)] = (
            resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000
        )
    for kind, values in delays.items():
        middle, high = 1000 * np.quantile(values, (0.5, 0.95))
        print(f"{kind}: {len(values)}, median {middle:.0f} ms, 95th percentile {high:.0f} ms")
    print(f"{run.dropped} frames dropped; peak MB by minute: {list(memory.values())}")


if __name__ == "__main__":
    main(sys.argv[1])
