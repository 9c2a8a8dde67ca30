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
    from demeanor.study.run import analyze_study

__all__ = [
    "Analyzer", "DemeanorError", "Example", "InputError", "ModelError", "Profile", "Result",
    "adapt", "analyze", "analyze_study", "live", "load", "merge", "rename", "save", "tables",
    "with_profile",
]  # fmt: skip
_HOMES = "core.errors core.result pipeline.editing api study.run study.adapting"


def __getattr__(name: str) -> Any:
    """Import on first use, so that `demeanor --help` does not wait for the numeric libraries."""
    if name in __all__:
        for home in _HOMES.split():
            if hasattr(module := import_module(f"demeanor.{home}"), name):
                return getattr(module, name)
    raise AttributeError(f"module 'demeanor' has no attribute {name!r}")
