"""Errors whose message is one line, fit to show to a user."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class DemeanorError(Exception):
    """Something that the user can put right."""


class InputError(DemeanorError):
    """An input cannot be analyzed. The message names the file and the cause."""

    def __init__(self, path: Path | str, cause: str) -> None:
        super().__init__(path, cause)

    def __str__(self) -> str:
        return " ".join("{}: {}".format(*self.args).splitlines())


class ModelError(DemeanorError):
    """A model is missing, damaged or cannot be downloaded."""


@contextmanager
def needs_extra(name: str) -> Iterator[None]:
    """Around imports that the default install does not have."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise DemeanorError(
            f"{error.name} is missing: install Demeanor with its `{name}` extra, "
            f'as in pip install ".[{name}]"'
        ) from error


def one_line(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
