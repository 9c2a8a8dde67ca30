"""Reads expressed emotion from face, voice and words, and gives one timeline per person."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from demeanor.api import Analyzer, analyze, live, load, save, tables
    from demeanor.core.errors import DemeanorError, InputError, ModelError
    from demeanor.core.profile import Profile
    from demeanor.core.result import Result
    from demeanor.pipeline.editing import merge, rename, with_profile
    from demeanor.study.adapting import Example, adapt

__all__ = [
    "Analyzer", "DemeanorError", "Example", "InputError", "ModelError", "Profile", "Result",
    "adapt", "analyze", "live", "load", "merge", "rename", "save", "tables", "with_profile",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    """Import on first use, so that `demeanor --help` does not wait for the numeric libraries."""
    if name in __all__:
        for home in ("core.errors", "core.result", "pipeline.editing", "api", "study.adapting"):
            if hasattr(module := import_module(f"demeanor.{home}"), name):
                return getattr(module, name)
    raise AttributeError(f"module 'demeanor' has no attribute {name!r}")
