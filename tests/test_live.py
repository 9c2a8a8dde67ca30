"""Live events, from files and from made-up devices."""

import base64
import json
import signal
import subprocess
import sys
import types
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import ANSWER, SAMPLE, command, frames, movie, sound, wav

import demeanor
from demeanor.core.packets import Frame, Sound
from demeanor.media.recording import Recording
from demeanor.realtime.mailbox import Mailbox
from demeanor.realtime.outlets import LslOutlet


def of(events, kind):
    return [event for event in events if event["type"] == kind]


@pytest.fixture
def server(tmp_path):
    """On loopback: serves the files of tmp_path, and keeps what is posted."""
    posted = []

    class Handler(SimpleHTTPRequestHandler):
        def do_POST(self):
            posted.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
            self.send_response(204)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as running:
        Thread(target=running.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}", posted
        running.shutdown()


def test_a_file_in_chunks_of_any_size_reads_as_analyze_does(analyzer, sample):
    def packets(rng):
        with Recording(SAMPLE) as recording:
            for packet in recording.packets(None):
                if isinstance(packet, Sound):
                    cuts = np.sort(rng.integers(0, packet.samples.shape[1], 3))
                    yield from map(Sound, np.split(packet.samples, cuts, axis=1))
                else:
                    yield packet

    run = analyzer.live(packets(np.random.default_rng(0)), paced=False, keep=True)
    events = list(run)
    assert run.result().to_dict()["segments"] == sample.to_dict()["segments"] and not run.dropped
    assert [e["confidence"] for e in of(events, "face")] == pytest.approx(
        sample.faces["confidence"], abs=2e-4
    )
    assert np.diff([e["time"] for e in of(events, "arousal")]) == pytest.approx(0.05)
    assert len(of(events, "speech_start")) == len(of(events, "speech_end")) >= 4


def test_sentences_go_to_their_speakers_as_they_end(analyzer):
    events = list(analyzer.live(SAMPLE))
    [face] = {event["person"] for event in of(events, "face")}
    said = {
        word: e
        for e in of(events, "segment")
        for word in ("station", "wonderful")
        if word in (e["text"] or "")
    }
    assert said["wonderful"]["person"] == face and said["wonderful"]["fused"]["emotion"] == "joy"
    assert said["station"]["person"] != face and said["station"]["face"] is None


def test_a_flood_of_frames_is_dropped_and_counted_but_no_speech_is(analyzer):
    packets = [Frame(n / 10, frames()[0]) for n in range(300)] + [Sound(sound(*ANSWER)[None])]
    run = analyzer.live(packets)
    assert "wonderful" in " ".join(event["text"] for event in of(list(run), "segment"))
    assert run.dropped > 0


def test_a_stream_is_read_and_its_sentences_are_posted(server, tmp_path):
    address, posted = server
    wav(tmp_path / "a.wav", sound(*ANSWER))
    done = command(
        "live",
        "--source",
        f"{address}/a.wav?key=secret",
        "--no-paced",
        "--post",
        address,
        "--post-sound",
        "-o",
        tmp_path / "out",
    )
    printed = of(map(json.loads, done.stdout.splitlines()), "segment")
    assert [e["text"] for e in posted] == [
        e["text"] for e in printed
    ] != [] and "sound" not in printed[0]
    assert len(base64.b64decode(posted[0]["sound"])) == pytest.approx(
        32000 * (posted[0]["end"] - posted[0]["start"]), abs=200
    )
    assert demeanor.load(next(tmp_path.glob("out/live*"))).source.path == f"{address}/a.wav"


def test_ctrl_c_ends_it_cleanly_and_saves(tmp_path):
    path = movie(tmp_path / "a.mp4", frames())
    arguments = [sys.executable, "-m", "demeanor", "live", "--source", path, "-o", tmp_path / "out"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE) as running:
        while json.loads(running.stdout.readline())["time"] < 1.5:
            pass
        running.send_signal(signal.SIGINT)
        running.stdout.read()
    result = demeanor.load(next(tmp_path.glob("out/live*")))
    assert running.returncode == 0 and len(result.people) == 1 and result.source.duration < 15


def test_a_microphone_is_read_until_it_is_stopped(analyzer, monkeypatch):
    class InputStream:
        blocks = iter(np.split(sound(4, 10), 120))

        def __init__(self, *_, **__): ...
        def __enter__(self): ...
        def __exit__(self, *_): ...

        def read(self, count):
            return next(self.blocks, np.zeros(count, np.float32))[:, None], False

    monkeypatch.setitem(sys.modules, "sounddevice", types.SimpleNamespace(InputStream=InputStream))
    assert "wonderful" in next(e["text"] for e in analyzer.live("mic") if e["type"] == "segment")


def test_lsl_samples_are_stamped_with_when_they_happened(monkeypatch):
    pushed, clock = [], iter([101.1, 103.0])
    outlet = types.SimpleNamespace(push_sample=lambda *sample: pushed.append(sample))
    library = types.SimpleNamespace(
        StreamInfo=lambda *_: None,
        StreamOutlet=lambda _: outlet,
        IRREGULAR_RATE=0,
        local_clock=clock.__next__,
    )
    monkeypatch.setitem(sys.modules, "pylsl", library)
    sender = LslOutlet()
    for time in 1, 2:
        sender.send({"type": "face", "time": time})
    assert [stamp for _, stamp in pushed] == pytest.approx([101.1, 102.1])


@given(st.lists(st.booleans()), st.integers(1, 5))
def test_a_slow_listener_loses_only_the_oldest_replaceable_items(kinds, room):
    box = Mailbox(room, lossy=True)
    for number, replaceable in enumerate(kinds):
        box.put(number, replaceable=replaceable)
    box.close()
    gone = [number for number, replaceable in enumerate(kinds) if replaceable][:-room]
    assert list(box) == [n for n in range(len(kinds)) if n not in gone] and box.dropped == len(gone)
