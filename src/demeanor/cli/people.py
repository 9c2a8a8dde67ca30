"""`demeanor people`."""

from pathlib import Path
from typing import Annotated

import typer

from demeanor.cli.terminal import pair, show_people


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
    from demeanor.study.moments import follow_merge
    from demeanor.study.output import SUMMARY_FILE, Output

    folder = (folder.parent if folder.is_file() else folder).resolve()
    result, merges = load(folder), []
    for text in merge or ():
        merges.append((result, *pair(text, ",", "P1,P2")))
        result = editing.merge(*merges[-1])
    for text in name or ():
        result = editing.rename(result, *pair(text, "=", "P1=NAME"))
    if name or merge:
        save(result, folder)
        for merged in merges:
            follow_merge(folder, *merged)
        if (folder.parent / SUMMARY_FILE).exists():
            Output(folder.parent).summarize()
    show_people(result)
