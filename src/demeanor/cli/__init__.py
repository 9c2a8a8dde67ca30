"""The command line: parse, call the API, show. Commands import what they need when they run."""

import sys
from typing import Annotated

import typer

from demeanor.cli import analyze, models, people
from demeanor.cli.terminal import complain
from demeanor.core.errors import DemeanorError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(analyze.analyze)
app.command()(people.people)
app.command()(models.models)


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"demeanor {version('demeanor')}")
        raise typer.Exit


@app.callback()
def _main(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Read the emotion that people express in a recording, from face, voice and words."""


def main() -> None:
    try:
        app(prog_name="demeanor")
    except (DemeanorError, OSError) as error:
        complain(error)
        sys.exit(1)
