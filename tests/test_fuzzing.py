"""Whatever is done to a file that we parse, it is read or refused in one line."""

import io
import json
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from demeanor.core.errors import DemeanorError
from demeanor.core.profile import Profile
from demeanor.core.span import read_span
from demeanor.media.table import read_table
from demeanor.media.text import read_lines
from demeanor.raters.panel import Panel
from demeanor.sensors.readers import read_signals
from demeanor.study.design import read_designs

ODD = [
    b"", b",", b";", b"\t", b"\n", b"\r", b'"', b":", b"-", b".", b"0", b"9" * 25, b"9" * 400,
    b"1e99", b"-1e308", b"nan", b"inf", b"-->", b"<v ", b">", b"\0", b"\xff", b"\xef\xbb\xbf",
    "\u0663".encode(), "\u00b2".encode(), "\u2028".encode(),
]  # fmt: skip
EDITS = st.lists(
    st.tuples(st.integers(0, 10**6), st.integers(0, 12), st.sampled_from(ODD)), max_size=4
)
EVENTS = b"file,start,end,label\na.mp4,0:05,12.5,Q1\na.mp4,13,1:20,Q2\n"
PROFILE = {
    "format": 1, "kind": "person", "versions": {}, "weights": {"face": 1.5},
    "channels": {"face": {"labels": ["joy"], "matrix": [[1.0]], "shift": [0.5]}},
}  # fmt: skip


def edited(content, edits):
    for place, length, new in edits:
        at = place % (len(content) + 1)
        content = content[:at] + new + content[at + length :]
    return content


def events(path):
    return read_designs([path.with_name("a.mp4")], path, None)


def panel(path):
    found = Panel(path)
    return found.consensus(path.parent), found.reliability(), list(found.asks())


PARSERS = {
    "a.srt": (
        read_lines,
        b"1\n00:00:01,000 --> 00:00:02,500\nAna: Hi.\n\n2\n0:03 --> 0:04\nBo: No",
    ),
    "a.vtt": (read_lines, b"WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ana>Hi &amp; <i>bye</i><v Bo>No"),
    "a.txt": (read_lines, b"Ana: Hello.\nBo: Hi.\nAna: Well?\n"),
    "events.csv": (events, EVENTS),
    "people.csv": (
        lambda path: read_designs([path.with_name("a.mp4")], None, path),
        b"file,person,group,age\na.mp4,P1,control,31\n",
    ),
    "labels.csv": (panel, b"item,rater,label\na,x,joy\na,y,fear\nb,x,joy\nb,y,joy\nc,z,\n"),
    "ratings.csv": (panel, b"item,rater,rating\na,x,1.5\na,y,3\nb,x,-2\nb,y,4\nc,z,\n"),
    "seconds.csv": (read_signals, b"time,eda,hr\n0,1.5,60\n0.5,1.6,61\n1,1.7,62\n1.5,1.8,62\n"),
    "dates.csv": (
        read_signals,
        b"time,eda\n2026-03-01 23:59:58,1\n2026-03-01 23:59:59,2\n2026-03-02 00:00:00,3\n",
    ),
    "profile.json": (Profile.load, json.dumps(PROFILE).encode()),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzzed")


def read_or_refused(read, path):
    try:
        read(path)
    except DemeanorError as error:
        assert len(str(error).splitlines()) == 1


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", PARSERS)
def test_a_damaged_file_is_read_or_refused(folder, name):
    (read, content), path = PARSERS[name], folder / name
    path.write_bytes(content)
    read(path)

    @settings(max_examples=300)
    @given(EDITS)
    def check(edits):
        path.write_bytes(edited(content, edits))
        read_or_refused(read, path)

    check()


@settings(max_examples=150)
@given(st.sampled_from(["", "xl/workbook.xml", "xl/worksheets/sheet1.xml"]), EDITS)
def test_a_damaged_workbook_is_read_or_refused(folder, part, edits):
    book = Workbook()
    for row in ("file", "start"), ("a.mp4", 5.5), ("b.mp4", 7):
        book.active.append(row)
    book.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(changed := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(zipfile.ZipInfo(name), edited(old.read(name), edits * (name == part)))
    (path := folder / "a.xlsx").write_bytes(edited(changed.getvalue(), edits * (not part)))
    read_or_refused(lambda path: read_table(path, {"file": [], "start": []}, ["file"]), path)


@settings(max_examples=300)
@given(EDITS)
def test_a_stretch_of_time_is_finite_and_forward_or_refused(edits):
    with suppress(DemeanorError):
        span = read_span(edited(b"0:10.5-1:02:30", edits).decode(errors="replace"))
        assert 0 <= span.start < span.end < float("inf")
