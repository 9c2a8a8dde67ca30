"""The models of one analyzer, each loaded on first need and then kept."""

import os
from collections.abc import Callable
from importlib.metadata import version
from threading import Lock
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from demeanor.core.options import Options
from demeanor.models.manifest import FACE_FINDER, SHIPPED, WHISPERS
from demeanor.models.runtime import Network, read_card
from demeanor.models.store import Store

if TYPE_CHECKING:
    from demeanor.face.stage import FaceModels
    from demeanor.speech.transcriber import Transcriber
    from demeanor.voice.model import VoiceModel
    from demeanor.words.model import WordsModel

T = TypeVar("T")
MOST_WORKERS = 8  # each window in progress holds about 150 MB


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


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


class Toolkit:
    def __init__(self, options: Options, store: Store) -> None:
        self.options, self._store = options, store
        self.workers = min(cores(), MOST_WORKERS)
        self.faces, self.vad, self.voice = Lazy(self._faces), Lazy(self._vad), Lazy(self._voice)
        self.transcriber, self.words = Lazy(self._transcriber), Lazy(self._words)

    def _faces(self) -> "FaceModels":
        from demeanor.face.expression import ExpressionModel
        from demeanor.face.finder import FaceFinder
        from demeanor.face.identity import IdentityModel
        from demeanor.face.shape import Shape
        from demeanor.face.stage import FaceModels

        return FaceModels(
            FaceFinder(self._store.get(FACE_FINDER)),
            Shape.load(),
            Lazy(lambda: ExpressionModel(Network("face"))),
            Lazy(lambda: IdentityModel(Network("identity"))),
        )

    def _vad(self) -> Any:
        from demeanor.speech.activity import load_vad

        return load_vad()

    def _transcriber(self) -> "Transcriber":
        from demeanor.speech.transcriber import Transcriber

        return Transcriber(self._store.get(WHISPERS[self.options.speech_model]), self.workers)

    def _voice(self) -> "VoiceModel":
        from demeanor.voice.model import VoiceModel

        return VoiceModel(Network("voice"))

    def _words(self) -> "WordsModel":
        from demeanor.words.model import WordsModel

        return WordsModel(Network("words"))

    def versions(self) -> dict[str, str]:
        """Of Demeanor and its models; a model's is the start of its checksum or revision."""
        downloads = FACE_FINDER, WHISPERS[self.options.speech_model]
        return {
            "demeanor": version("demeanor"),
            **{name: read_card(name)["sha256"][:12] for name in SHIPPED},
            **{model.name: model.source.version for model in downloads},
        }
