"""Errors whose message is one line, fit to show to a user."""

from pathlib import Path


class DemeanorError(Exception):
    """Something that the user can put right."""


class InputError(DemeanorError):
    """An input cannot be analyzed. The message names the file and the cause."""

    def __init__(self, path: Path | str, cause: str) -> None:
        super().__init__(path, cause)

    def __str__(self) -> str:
        return "{}: {}".format(*self.args)


class ModelError(DemeanorError):
    """A model is missing, damaged or cannot be downloaded."""
