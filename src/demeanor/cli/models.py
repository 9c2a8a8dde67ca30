"""`demeanor models`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from demeanor.cli.options import ModelsFolder, SpeechModel
from demeanor.cli.terminal import plain, progress_bar, table


def models(
    fetch: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Download what an analysis needs into this folder."),
    ] = None,
    speech_model: SpeechModel = "base",
    pictures: Annotated[
        bool, typer.Option("--pictures", help="Also fetch what `demeanor pictures` needs.")
    ] = False,
    folder: ModelsFolder = None,
) -> None:
    """List the models and their licences, or fetch them.

    For a closed network, run `demeanor models --fetch DIR` on a connected machine and copy DIR
    over. Then pass `--models DIR` to analyze, or set DEMEANOR_MODELS.
    """
    from demeanor.core.options import Options
    from demeanor.models.manifest import BACKBONE, FACE_FINDER, SHIPPED, WHISPERS
    from demeanor.models.store import Store

    with progress_bar() as progress:
        store = Store(fetch or folder, progress)
        if fetch:
            store.get(FACE_FINDER)
            store.get(WHISPERS[Options.checked(speech_model=speech_model).speech_model])
            if pictures:
                store.get(BACKBONE)
    rows: list[Any] = [("model", "job", "maker", "state", "licence")]
    rows += [
        (name, job, "Demeanor", "included", licence) for name, (job, licence) in SHIPPED.items()
    ]
    rows += [
        (
            m.name,
            m.job,
            m.maker,
            "downloaded" if store.holds(m) else f"{m.megabytes} MB to fetch",
            m.licence,
        )
        for m in (FACE_FINDER, *WHISPERS.values(), BACKBONE)
    ]
    table(rows)
    print(f"\nDownloads are kept in {plain(store.folder)}")
