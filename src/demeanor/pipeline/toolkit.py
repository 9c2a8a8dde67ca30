"""The models of one analyzer, each loaded on first need and then kept."""

import os
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, Generic, TypeVar, get_args

from demeanor.core.errors import DemeanorError, InputError, ModelError
from demeanor.core.labels import CHANNELS
from demeanor.core.options import LEARNED, Device, Options
from demeanor.models.manifest import FACE_FINDER, SHIPPED, WHISPERS
from demeanor.models.runtime import WEIGHTS, Network, read_card
from demeanor.models.store import Store

if TYPE_CHECKING:
    from demeanor.face.stage import FaceModels
    from demeanor.fusion.methods import Method
    from demeanor.speech.transcriber import Transcriber
    from demeanor.voice.model import VoiceModel
    from demeanor.words.model import WordsModel
    from demeanor.words.tokens import Tokens

T = TypeVar("T")
MOST_WORKERS = 8  # each window in progress holds about 150 MB


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _usable(device: Device) -> Device:
    if device not in get_args(Device):
        raise DemeanorError(f"device: must be {' or '.join(get_args(Device))}")
    if device == "cuda":
        from ctranslate2 import get_cuda_device_count

        if not get_cuda_device_count():
            raise DemeanorError("device: no CUDA GPU was found; leave it out to use the CPU")
    return device


class Lazy(Generic[T]):
    """Calls `load` once, however many threads ask."""

    def __init__(self, load: Callable[[], T]) -> None:
        self._load, self._lock = load, Lock()
        self._loaded: list[T] = []

    def __call__(self) -> T:
        with self._lock:
            if not self._loaded:
                self._loaded.append(self._load())
        return self._loaded[0]


def find_trained(folders: Sequence[Path]) -> dict[str, Path]:
    """The folder of each model that `demeanor train` has put in one of these."""
    found, known = dict[str, Path](), (*CHANNELS, *(f"fusion-{method}" for method in LEARNED))
    for folder in folders:
        if not (names := [name for name in known if (folder / f"{name}.json").exists()]):
            raise InputError(folder, "holds no model made by `demeanor train`")
        found |= dict.fromkeys(names, folder)
    return found


class Toolkit:
    def __init__(
        self,
        options: Options,
        store: Store,
        trained: Sequence[Path] = (),
        threads: int | None = None,
        device: Device = "cpu",
    ) -> None:
        self.device = _usable(device)
        self.options, self.store, self.trained = options, store, find_trained(trained)
        self.workers = min(threads or cores(), MOST_WORKERS)
        self.faces, self.vad, self.voice = Lazy(self._faces), Lazy(self._vad), Lazy(self._voice)
        self.transcriber, self.words = Lazy(self._transcriber), Lazy(self._words)
        self.tokens, self.fusion, self.versions = (
            Lazy(self._tokens),
            Lazy(self._fusion),
            Lazy(self._versions),
        )

    def _network(self, name: str) -> Network:
        return Network(name, self.trained.get(name, WEIGHTS))

    def _both(self, name: str) -> tuple[Network, Network]:
        """The shipped network, and the one that reads the emotion."""
        shipped = Network(name)
        return shipped, self._network(name) if name in self.trained else shipped

    def _faces(self) -> "FaceModels":
        from demeanor.face.expression import ExpressionModel
        from demeanor.face.finder import FaceFinder
        from demeanor.face.identity import IdentityModel
        from demeanor.face.shape import Shape
        from demeanor.face.stage import FaceModels

        return FaceModels(
            FaceFinder(self.store.get(FACE_FINDER)),
            Shape.load(),
            Lazy(lambda: ExpressionModel(self._network("face"))),
            Lazy(lambda: IdentityModel(Network("identity"))),
        )

    def _vad(self) -> Any:
        from demeanor.speech.activity import load_vad

        return load_vad()

    def _transcriber(self) -> "Transcriber":
        from demeanor.speech.transcriber import Transcriber

        size, language = self.options.speech_model, self.options.language
        shorten = size == "base" and language in (None, "en")
        return Transcriber(
            self.store.get(WHISPERS[size]), self.workers, self.device, shorten=shorten
        )

    def _voice(self) -> "VoiceModel":
        from demeanor.voice.model import VoiceModel

        return VoiceModel(*self._both("voice"), Network("speaker"))

    def _tokens(self) -> "Tokens":
        from demeanor.words.tokens import Tokens

        return Tokens(WEIGHTS / "words-tokenizer.json")

    def _words(self) -> "WordsModel":
        from demeanor.words.model import WordsModel

        return WordsModel(*self._both("words"), self.tokens())

    def _fusion(self) -> "Method":
        from demeanor.fusion.learned import Learned
        from demeanor.fusion.methods import RULES

        if self.options.fusion in RULES:
            return RULES[self.options.fusion]
        network = self._network(name := f"fusion-{self.options.fusion}")
        if any(self.versions().get(model) != v for model, v in network.card["reads"].items()):
            raise ModelError(f"{name} was fitted to other models or scores than those in use")
        return Learned(network)

    def _versions(self) -> dict[str, str]:
        """Of Demeanor and its models; a model's is the start of its checksum or revision."""
        downloads = FACE_FINDER, WHISPERS[self.options.speech_model]
        ours = [*SHIPPED, *[f"fusion-{self.options.fusion}"] * (self.options.fusion in LEARNED)]
        return {
            "demeanor": version("demeanor"),
            **{
                name: read_card(name, self.trained.get(name, WEIGHTS))["sha256"][:12]
                for name in ours
            },
            **{model.name: model.source.version for model in downloads},
        }
