"""The command line: parse, call the API, show. Commands import what they need when they run."""

import sys
from typing import Annotated

import typer

from demeanor.cli import (
    adapt,
    analyze,
    export,
    live,
    models,
    people,
    pictures,
    raters,
    sensors,
    serve,
    training,
)
from demeanor.cli.terminal import complain
from demeanor.core.errors import DemeanorError, one_line

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    analyze.analyze, serve.serve, live.live, people.people, export.export, adapt.adapt,
    training.train, training.evaluate, raters.raters, sensors.sensors, models.models,
):  # fmt: skip
    app.command()(command)
app.add_typer(pictures.app, name="pictures")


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
        complain(one_line(error))
        sys.exit(1)
