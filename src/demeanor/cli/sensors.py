"""`demeanor sensors`."""

from pathlib import Path
from typing import Annotated

import typer

from demeanor.cli import options
from demeanor.cli.terminal import plain, table
from demeanor.core.errors import InputError, needs_extra


def sensors(
    source: Annotated[
        Path, typer.Argument(metavar="INPUT", help="An E4 folder or zip, EDF, or a timed table.")
    ],
    out: options.Out = options.RESULTS,
    rest: options.Rest = None,
) -> None:
    """Measure heart, skin, EEG and stress for each second."""
    import json

    import numpy as np

    from demeanor.core.result import source_path
    from demeanor.core.span import read_span
    from demeanor.report.folder import SENSORS
    from demeanor.report.tables import of_table, replace_tables
    from demeanor.study.output import Output

    with needs_extra("sensors"):
        from demeanor.sensors.body import Sensors

        body = Sensors(source, read_span(rest) if rest else None)
    about = {"source": source_path(source), "started": body.signals.started, "notes": body.notes}
    if not (measures := [n for n in body.table.header[1:] if np.isfinite(body.table[n]).any()]):
        raise InputError(source, "too short, or sampled too slowly, for anything to be measured")
    folder = out / source.resolve().name
    record = folder / "sensors.json"
    if not (record.exists() and json.loads(record.read_bytes())["source"] == about["source"]):
        folder = Output(out).free(folder.name)
    replace_tables({folder / SENSORS: of_table(body.table)})
    (folder / record.name).write_text(json.dumps(about, indent=1))
    rows = [
        (
            name,
            f"{np.nanmedian(body.table[name]):.2f}",
            f"{np.isfinite(body.table[name]).mean():.0%}",
        )
        for name in measures
    ]
    table([("measure", "median", "usable"), *rows], "  ")
    print(
        *(f"  Note: {note}" for note in body.notes), plain(f"  Table: {folder / SENSORS}"), sep="\n"
    )
