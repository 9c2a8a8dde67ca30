"""Prepared data, kept in the work folder so that a resumed run need not prepare it again."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from demeanor.core.arrays import Array
from demeanor.core.files import replacing

Table = dict[str, Array]


def cached(path: Path, make: Callable[[], Table]) -> Table:
    if not path.exists():
        with replacing(path) as scratch:
            np.savez(scratch, allow_pickle=False, **make())
    return dict(np.load(path))
