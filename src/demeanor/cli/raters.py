"""`demeanor raters`."""

from itertools import islice
from pathlib import Path
from typing import Annotated, Literal

import typer

from demeanor.cli import options
from demeanor.cli.terminal import plain, table


def raters(
    answers: Annotated[
        Path, typer.Argument(metavar="TABLE", help="item, rater, and label or rating.")
    ],
    out: options.Out = Path("demeanor-raters"),
    kind: Annotated[
        Literal["labels", "ratings"] | None, typer.Option(help="Default: as the table says.")
    ] = None,
    ask: Annotated[int, typer.Option(min=0, metavar="N", help="How many asks to propose.")] = 20,
) -> None:
    """Find raters' reliability, agreement and consensus, and whom to ask next."""
    from demeanor.raters.panel import Panel, Rows
    from demeanor.report.tables import replace_tables

    panel = Panel(answers, kind)
    header, rows = panel.reliability()
    asks: Rows = ["ask_item", "ask_rater"], list(islice(panel.asks(), ask))
    tables = {"consensus.csv": panel.consensus(out), "raters.csv": (header, rows), "next.csv": asks}
    replace_tables({out / name: content for name, content in tables.items()})
    print(f"{len(panel.items)} items, {len(panel.raters)} raters, read as {panel.kind}.")
    print(f"Agreement (Krippendorff's alpha): {panel.alpha:.3f}")
    table([header, *rows[:10]], "  ")
    for item, rater in asks[1][:1]:
        print(plain(f"Next, ask {rater} about {item}."))
    print(plain(f"{', '.join(tables)} are in {out}."))
