"""Reads expressed emotion from face, voice and words, and gives one timeline per person."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from demeanor.api import Analyzer, analyze, load, save
    from demeanor.core.errors import DemeanorError, InputError, ModelError
    from demeanor.core.result import Result
    from demeanor.pipeline.editing import merge, rename

__all__ = [
    "Analyzer", "DemeanorError", "InputError", "ModelError", "Result",
    "analyze", "load", "merge", "rename", "save",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    """Import on first use, so that `demeanor --help` does not wait for the numeric libraries."""
    if name in __all__:
        for home in ("core.errors", "core.result", "pipeline.editing", "api"):
            if hasattr(module := import_module(f"demeanor.{home}"), name):
                return getattr(module, name)
    raise AttributeError(f"module 'demeanor' has no attribute {name!r}")
