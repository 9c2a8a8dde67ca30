"""`demeanor people`."""

from pathlib import Path
from typing import Annotated

import typer

from demeanor.cli.terminal import show_people
from demeanor.core.errors import DemeanorError


def _pair(text: str, separator: str, form: str) -> tuple[str, str]:
    first, found, second = text.partition(separator)
    if not found:
        raise DemeanorError(f"{text!r} is not of the form {form}")
    return first.strip(), second.strip()


def people(
    folder: Annotated[Path, typer.Argument(help="A result's folder, as analyze wrote it.")],
    name: Annotated[
        list[str] | None, typer.Option(metavar="P1=NAME", help="Name a person.")
    ] = None,
    merge: Annotated[
        list[str] | None, typer.Option(metavar="P1,P2", help="Make P2 part of P1.")
    ] = None,
) -> None:
    """List, name or merge the people in a result, without analyzing again."""
    from demeanor.api import load, save
    from demeanor.pipeline import editing
    from demeanor.study.output import SUMMARY_FILE, Output

    folder = (folder.parent if folder.is_file() else folder).resolve()
    result = load(folder)
    for pair in merge or ():
        result = editing.merge(result, *_pair(pair, ",", "P1,P2"))
    for pair in name or ():
        result = editing.rename(result, *_pair(pair, "=", "P1=NAME"))
    if name or merge:
        save(result, folder)
        if (folder.parent / SUMMARY_FILE).exists():
            Output(folder.parent).summarize()
    show_people(result)
