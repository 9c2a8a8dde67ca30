"""The folder of downloaded models. A model is either all there and checked, or fetched afresh."""

import hashlib
import json
import os
import shutil
from pathlib import Path

from platformdirs import user_cache_path

from demeanor.core.errors import ModelError
from demeanor.core.progress import Progress, silent
from demeanor.models.manifest import Download

CHECKSUMS = "checksums.json"


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Store:
    def __init__(self, folder: Path | None = None, progress: Progress = silent) -> None:
        self.folder = Path(
            folder or os.environ.get("DEMEANOR_MODELS") or user_cache_path("demeanor")
        )
        self._progress = progress

    def holds(self, model: Download) -> bool:
        """Whether the model is here, with every file as it was written."""
        folder = self.folder / model.name
        try:
            sums = json.loads((folder / CHECKSUMS).read_bytes())
            return all(sha256(folder / name) == value for name, value in sums.items())
        except (OSError, ValueError):
            return False

    def get(self, model: Download) -> Path:
        """The model's folder. Downloads it first if it is missing or damaged."""
        folder = self.folder / model.name
        if not self.holds(model):
            state = "is damaged" if folder.exists() else "is missing"
            try:
                self._install(model, folder)
            except (ModelError, OSError) as error:
                raise ModelError(
                    f"{model.name} {state} in {self.folder} and could not be downloaded: {error}. "
                    "For a closed network, see `demeanor models --help`."
                ) from error
        return folder

    def _install(self, model: Download, folder: Path) -> None:
        from filelock import FileLock

        from demeanor.models.download import download

        done = 0

        def received(count: int) -> None:
            nonlocal done
            done += count
            self._progress(f"Downloading {model.name}", done, model.megabytes * 1e6)

        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / f".{model.name}.lock"):
            if self.holds(model):  # another process fetched it while we waited
                return
            partial = self.folder / f".{model.name}.part"
            shutil.rmtree(partial, ignore_errors=True)  # left by a run that was killed
            partial.mkdir()
            try:
                download(model.source, partial, received)
                sums = {path.name: sha256(path) for path in partial.iterdir()}
                (partial / CHECKSUMS).write_text(json.dumps(sums, indent=1))
                shutil.rmtree(folder, ignore_errors=True)
                partial.rename(folder)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
