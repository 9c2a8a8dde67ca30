"""Empatica E4 exports, EDF files, and tables with a time column, as Muse and others write."""

import math
import re
import zipfile
from array import array
from collections import defaultdict
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

import numpy as np

from demeanor.core.arrays import Array
from demeanor.core.errors import InputError
from demeanor.core.files import readable
from demeanor.core.limits import MAX_SENSOR_BYTES, MAX_SENSOR_HOURS
from demeanor.core.span import read_time
from demeanor.media.table import Row, table_rows
from demeanor.media.text import read_text
from demeanor.sensors.signals import KNOWN, Kind, Signal, Signals, kind_of

_E4: dict[str, Kind] = {"bvp.csv": "pulse", "eda.csv": "skin", "hr.csv": "heart_rate"}
_TIME = {
    "time": [
        "timestamp",
        "timestamps",
        "seconds",
        "datetime",
        "t",
        "time_s",
        "time_ms",
        "unix time",
    ]
}
_EPOCH = 10**9  # a time from here on is a date
DAY = 86_400
_CLOCK = re.compile(r"(?:.*\s)?(\d+:\d\d:[\d.,]+)\s*(?:([apAP])\.?[mM]\.?)?")
_MISSING = ("", "nan", "na", "n/a", "null")


def _date(text: str) -> datetime | None:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return None


def _e4_signal(path: Path, name: str) -> Signal:
    """The start in UTC, the rate, and then a sample a line. `name` is how the user knows it."""
    lines = (line.strip(' \t,;"') for line in read_text(path, MAX_SENSOR_BYTES).splitlines())
    values = array("d")
    for number, line in enumerate(lines, 1):
        try:
            values.append(float(line.replace(",", ".")))
        except ValueError:
            if not values and (date := _date(line)):
                values.append(date.replace(tzinfo=date.tzinfo or UTC).timestamp())
            elif values and line:
                raise InputError(name, f"line {number}: {line[:40]!r} is not a number") from None
    if len(values) < 3 or not (_EPOCH < values[0] < 10 * _EPOCH and 0.1 <= values[1] <= 10_000):
        raise InputError(name, "does not start with a date and a rate, as an E4 export does")
    return Signal(_E4[path.name.lower()], np.array(values[2:]), values[1], values[0])


def _e4(path: Path) -> Signals:
    with ExitStack() as stack:
        files = [file for file in path.rglob("*") if file.name.lower() in _E4]
        if path.is_file():
            scratch = Path(stack.enter_context(TemporaryDirectory()))
            try:
                with zipfile.ZipFile(path) as archive:
                    for part in archive.infolist():
                        if (name := PurePath(part.filename).name.lower()) in _E4:
                            files.append(scratch / name)
                            with archive.open(part) as packed:
                                files[-1].write_bytes(packed.read(MAX_SENSOR_BYTES + 1))
            except (zipfile.BadZipFile, RuntimeError, EOFError) as error:
                raise InputError(path, "not a readable zip archive") from error
        if not files:
            raise InputError(path, "holds no BVP.csv, EDA.csv or HR.csv of an Empatica E4")
        if len({file.name.lower() for file in files}) < len(files):
            raise InputError(path, "holds several E4 recordings: name one of them")
        signals = [_e4_signal(file, f"{path}: {file.name}") for file in sorted(files)]
    first = min(signal.start for signal in signals)
    return Signals([Signal(s.kind, s.values, s.rate, s.start - first) for s in signals], first)


def _edf(path: Path) -> Signals:
    """Its start is in local time, so it cannot be aligned by the clock."""
    from pyedflib import EdfReader

    try:
        with EdfReader(str(path)) as file:
            signals = []
            for at, name in enumerate(file.getSignalLabels()):
                if kind := kind_of(name.partition("-")[0]):
                    unit = {"V": 1e6, "mV": 1e3}.get(file.getPhysicalDimension(at), 1)
                    signals.append(
                        Signal(kind, file.readSignal(at) * unit, file.getSampleFrequency(at))
                    )
    except OSError as error:
        raise InputError(path, "not a readable, continuous EDF file") from error
    return Signals(signals, None)


def _moment(row: Row) -> tuple[float, bool]:
    """Seconds, and whether they count from 1970 in UTC."""
    text = row.text("time")
    with suppress(ValueError):
        if math.isfinite(value := float(text.replace(",", "."))):
            while value > 10 * _EPOCH:  # milliseconds or finer
                value /= 1000
            return value, value > _EPOCH
    if (seconds := read_time(text)) is not None:
        return seconds, False
    if date := _date(text):
        return date.replace(tzinfo=date.tzinfo or UTC).timestamp(), bool(date.tzinfo)
    # Without a time zone the date aligns nothing, so its spelling does not matter.
    if (match := _CLOCK.fullmatch(text)) and (seconds := read_time(match[1])) is not None:
        return seconds % (DAY / 2) + DAY / 2 * (match[2] in "pP") if match[2] else seconds, False
    raise row.error(f"the time {text!r} is not seconds, h:mm:ss, or a date with a time of day")


def _table(path: Path) -> Signals:
    columns: dict[str, array[float]] = defaultdict(lambda: array("d"))
    kinds: dict[str, Kind] = {}
    dated = False
    for row in table_rows(path, _TIME, ["time"], MAX_SENSOR_BYTES):
        if not (kinds := kinds or {n: kind for n in row.cells if (kind := kind_of(n))}):
            break
        time, dated = _moment(row)
        columns["time"].append(time)
        for name in kinds:
            columns[name].append(
                math.nan if row.cells[name].lower() in _MISSING else row.number(name)
            )
    if not kinds:
        return Signals([], None)
    times = np.array(columns["time"])
    if times.max() < _EPOCH and re.search(r"(?i)(\b|_)(ms|milli\w*)\b", row.headings["time"]):
        times /= 1000
    times += DAY * np.cumsum(np.abs(np.diff(times, prepend=times[0]) + DAY) < 3600)  # midnight
    if (back := np.flatnonzero(np.diff(times) < -1)).size:
        raise InputError(path, f"its time runs backwards after row {back[0] + 1} of the data")
    _check_length(path, np.ptp(times))
    signals = []
    for name, kind in kinds.items():
        known = ~np.isnan(values := np.array(columns[name]))
        forward = np.maximum.accumulate(times[known] - times.min())
        if len(np.unique(forward)) > 2:
            signals.append(Signal.sampled(kind, _spread(forward), values[known]))
    return Signals(signals, times.min() if dated else None)


def _spread(times: Array) -> Array:
    """Samples that share one rounded time, spread evenly over its step."""
    distinct, first, counts = np.unique(times, return_index=True, return_counts=True)
    steps = np.diff(distinct)
    room = np.minimum(np.append(steps, np.inf), 2 * np.median(steps))
    room[-1] = np.median(steps)
    return times + (np.arange(len(times)) - first.repeat(counts)) * (room / counts).repeat(counts)


def _check_length(path: Path, seconds: float) -> None:
    if seconds > MAX_SENSOR_HOURS * 3600:
        raise InputError(
            path, f"spans over {MAX_SENSOR_HOURS} hours, the limit: are times seconds?"
        )


def read_signals(path: Path) -> Signals:
    suffix = "" if path.is_dir() else readable(path).suffix.lower()
    if path.is_dir() or suffix == ".zip":
        found = _e4(path)
    else:
        found = _edf(path) if suffix in (".edf", ".bdf") else _table(path)
    if not found.signals:
        raise InputError(path, f"has no signal named {KNOWN}")
    _check_length(path, found.duration)
    return found
