"""Running networks. Each call runs on one thread, and no result depends on a batch."""

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from demeanor.core.arrays import Array
from demeanor.core.errors import ModelError

WEIGHTS = Path(__file__).parent / "weights"
_GREETING = Lock()


def onnx_session(model: bytes) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def read_card(name: str, folder: Path = WEIGHTS) -> dict[str, Any]:
    path = folder / f"{name}.json"
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise ModelError(f"{path} is missing or damaged: install it again") from error


class Network:
    """One of our own models: `NAME.onnx`, and its labels and calibration in `NAME.json`."""

    def __init__(self, name: str, folder: Path = WEIGHTS) -> None:
        path = folder / f"{name}.onnx"
        self.card = read_card(name, folder)
        graph = path.read_bytes() if path.exists() else b""
        if hashlib.sha256(graph).hexdigest() != self.card["sha256"]:
            raise ModelError(f"{path} is missing or damaged: install it again")
        self.folder = folder
        self._session = onnx_session(graph)
        self._outputs = [output.name for output in self._session.get_outputs()]

    def __call__(self, item: Array) -> dict[str, Array]:
        return self._run(item[None])[0]

    def many(self, items: Sequence[Array]) -> list[dict[str, Array]]:
        """At once, if the model was exported for that."""
        return self._run(np.array(items)) if self.card.get("batched") else [*map(self, items)]

    def _run(self, batch: Array) -> list[dict[str, Array]]:
        rows = zip(*self._session.run(None, {"input": batch}), strict=True)
        return [dict(zip(self._outputs, row, strict=True)) for row in rows]


@contextmanager
def _without_greeting() -> Iterator[None]:
    """LiteRT announces its delegate on standard error, and has no setting to stop that."""
    with _GREETING, Path(os.devnull).open("wb") as nowhere:
        kept = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(kept, 2)
            os.close(kept)


class LiteNetwork:
    """A LiteRT model with one input."""

    def __init__(self, path: Path) -> None:
        from ai_edge_litert.interpreter import Interpreter

        self._interpreter = Interpreter(model_content=path.read_bytes(), num_threads=1)
        self._lock = Lock()  # an interpreter must serve one thread at a time
        with _without_greeting():
            self._interpreter.allocate_tensors()
        self._input = self._interpreter.get_input_details()[0]["index"]
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]

    def __call__(self, item: Array) -> list[Array]:
        with self._lock:
            self._interpreter.set_tensor(self._input, item[None])
            self._interpreter.invoke()
            return [self._interpreter.get_tensor(index)[0] for index in self._outputs]
