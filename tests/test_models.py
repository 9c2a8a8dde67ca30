"""The shipped weights, and the store against a server on loopback."""

import hashlib
import io
import shutil
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from demeanor import ModelError
from demeanor.models.manifest import SHIPPED, Download, Wheel
from demeanor.models.runtime import WEIGHTS, Network
from demeanor.models.store import Store


@pytest.mark.parametrize("name", SHIPPED)
def test_int8_answers_as_the_original_did(name):
    """The card holds the full-precision model's answers to a seeded input."""
    network = Network(name)
    like, expected = network.card["reference"].values()
    item = (
        np.random.RandomState(0)
        .uniform(like["low"], like["high"], like["shape"])
        .astype(like["dtype"])
    )
    outputs = network(item)
    actual = np.concatenate(
        [outputs[head].ravel()[: len(values)] for head, values in expected.items()]
    )
    assert np.corrcoef(actual, np.concatenate(list(expected.values())))[0, 1] > 0.97


def test_the_weights_fit_the_wheel():
    sizes = [path.stat().st_size for path in WEIGHTS.iterdir()]
    assert max(sizes) < 50e6 and sum(sizes) < 100e6


def test_damaged_weights_are_refused(tmp_path):
    shutil.copy(WEIGHTS / "voice.json", tmp_path)
    (tmp_path / "voice.onnx").write_bytes((WEIGHTS / "voice.onnx").read_bytes()[:-1])
    with pytest.raises(ModelError, match="damaged"):
        Network("voice", tmp_path)


@pytest.fixture
def index(monkeypatch):
    """A package index with one wheel. `faults` are applied to its next downloads."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("toy/net.bin", b"weights")
    wheel = buffer.getvalue()
    digest = hashlib.sha256(wheel).hexdigest()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = sent = f'<a href="/toy-1-py3-none-any.whl#sha256={digest}">toy</a>'.encode()
            if self.path.endswith(".whl"):
                server.downloads += 1
                body, sent = wheel, server.faults.pop()(wheel) if server.faults else wheel
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(sent)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.downloads, server.faults = 0, []
        server.model = Download("toy", "", "", "", 1, Wheel("toy==1", digest, ("toy/net.bin",)))
        monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{server.server_port}/simple/")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_many_at_once_download_once(index, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        folders = list(pool.map(lambda _: Store(tmp_path).get(index.model), range(4)))
    assert index.downloads == 1 and {(f / "net.bin").read_bytes() for f in folders} == {b"weights"}


@pytest.mark.parametrize(
    "fault", [lambda body: body[:40], lambda body: body[::-1]], ids=["cut", "wrong"]
)
def test_a_failed_download_leaves_nothing_and_the_next_works(index, tmp_path, fault):
    index.faults.append(fault)
    with pytest.raises(ModelError, match="toy is missing"):
        Store(tmp_path).get(index.model)
    assert not any(path.is_dir() for path in tmp_path.iterdir())
    assert (Store(tmp_path).get(index.model) / "net.bin").read_bytes() == b"weights"


def test_a_damaged_model_is_fetched_again_and_a_copied_one_is_not(index, tmp_path):
    (Store(tmp_path / "a").get(index.model) / "net.bin").write_bytes(b"rot")
    assert (Store(tmp_path / "a").get(index.model) / "net.bin").read_bytes() == b"weights"
    Store(shutil.copytree(tmp_path / "a", tmp_path / "b")).get(index.model)
    assert index.downloads == 2


def test_no_reading_depends_on_its_batch():
    network = Network("face")
    crops = np.random.default_rng(0).normal(130, 50, (5, 48, 48, 1)).astype(np.float32)
    assert network.card["batched"]
    assert network.many(crops)[3]["emotion"] == pytest.approx(
        network(crops[3])["emotion"], abs=1e-5
    )
