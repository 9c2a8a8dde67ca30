"""`demeanor pictures`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from demeanor.cli import options
from demeanor.cli.terminal import complain, plain, progress_bar
from demeanor.core.errors import DemeanorError

app = typer.Typer(no_args_is_help=True, help="Rate and suggest the pictures that people are shown.")
Folder = Annotated[Path, typer.Argument(help="The pictures.")]
_OUT = Path("demeanor-pictures")


@app.command()
def rate(
    folder: Folder,
    out: options.Out = _OUT,
    ask: Annotated[int, Option(min=0, metavar="N", help="How many to have people rate.")] = 20,
    models: options.ModelsFolder = None,
) -> None:
    """Estimate the valence and arousal that each picture tends to evoke."""
    from demeanor.pictures import jobs

    with progress_bar() as progress:
        gallery = jobs.rate(folder, out, ask, models=models, progress=progress)
    print(plain(f"{len(gallery.paths)} picture(s) are rated in {out / jobs.RATINGS}"))
    for error in gallery.unread:
        complain(str(error))
    raise typer.Exit(int(bool(gallery.unread)))


@app.command()
def suggest(
    folder: Folder,
    like: Annotated[
        list[Path] | None, Option(metavar="PATH", help="Pictures that they like. Repeatable.")
    ] = None,
    dislike: Annotated[
        list[Path] | None, Option(metavar="PATH", help="Pictures that upset them. Repeatable.")
    ] = None,
    result: Annotated[
        Path | None, Option(metavar="DIR", help="The result of a recording of them looking.")
    ] = None,
    events: Annotated[
        Path | None, Option(metavar="TABLE", help="Which picture it showed when.")
    ] = None,
    subject: options.Subject = None,
    count: Annotated[int, Option(min=1, metavar="N", help="How many to suggest.")] = 12,
    out: options.Out = _OUT,
    models: options.ModelsFolder = None,
) -> None:
    """Propose varied pictures like those that someone responded well to."""
    from demeanor.pictures import jobs

    if bool(result) != bool(events):
        raise DemeanorError("--result and --events go together")
    shown = jobs.responded(folder, result, events, subject) if result and events else {}
    with progress_bar() as progress:
        gallery, found = jobs.suggest(
            folder, out, count, like or [], dislike or [], shown, models=models, progress=progress
        )
    print(plain(f"{found} suggestion(s) are in {out / jobs.PAGE}"))
    for error in gallery.unread:
        complain(str(error))
    raise typer.Exit(int(bool(gallery.unread)))
