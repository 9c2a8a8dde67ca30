"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Fps = Annotated[float, typer.Option(help="Face readings a second. Blinks need 15 or more.")]
Language = Annotated[
    str | None,
    typer.Option(metavar="CODE", help="The spoken language, such as en. Default: detect it."),
]
SpeechModel = Annotated[
    str,
    typer.Option(metavar="SIZE", help="Whisper's: tiny, base, small, medium or large-v3-turbo."),
]
Device = Annotated[
    str, typer.Option("--device", metavar="KIND", help="cpu, or cuda to transcribe on a GPU.")
]
Fusion = Annotated[
    str,
    typer.Option(
        metavar="METHOD",
        help="reliability, product, sum, vote, forest, adaboost, mlp, features or attention.",
    ),
]
ModelsFolder = Annotated[
    Path | None,
    typer.Option(
        "--models", metavar="DIR", envvar="DEMEANOR_MODELS", help="Where downloaded models lie."
    ),
]
Trained = Annotated[
    list[Path] | None, typer.Option(metavar="DIR", help="A model that `train` made. Repeatable.")
]
Subject = Annotated[
    str | None,
    typer.Option(metavar="WHO", help="Such as P2. Default: the only person, or the only face."),
]
Rest = Annotated[
    str | None,
    typer.Option(metavar="START-END", help="Rest, on the sensors' clock. Default: 0:00-3:00."),
]
Out = Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="Where results go.")]
RESULTS = Path("demeanor-results")
