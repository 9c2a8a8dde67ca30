"""`demeanor export`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from demeanor.cli.terminal import complain, plain
from demeanor.core.errors import InputError

_FORMATS = "xlsx, parquet, eaf, textgrid, vtt, srt, emotionml, openface or acoustics"


def export(
    results: Annotated[
        list[Path], typer.Argument(metavar="RESULT...", help="A result's folder, or a study's.")
    ],
    formats: Annotated[
        list[str] | None,
        Option("--format", "-f", metavar="NAME", help=f"{_FORMATS}. Repeatable. Default: all."),
    ] = None,
    out: Annotated[
        Path | None, Option("--out", "-o", metavar="DIR", help="Default: export/ in each result.")
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace files that exist.")] = False,
) -> None:
    """Write stored results in other tools' formats."""
    from demeanor.report import exports
    from demeanor.report.folder import read_result, results_in

    failed = False
    for folder in (folder for path in results for folder in results_in(path)):
        try:
            result, target = read_result(folder), out or folder / "export"
            chosen = formats or exports.formats_for(result)
            for path in exports.export(
                result, chosen, target, folder.resolve().name, replace=force
            ):
                print(plain(path))
        except InputError as error:
            complain(str(error))
            failed = True
    if failed:
        raise typer.Exit(1)
