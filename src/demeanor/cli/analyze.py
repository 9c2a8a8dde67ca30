"""`demeanor analyze`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from demeanor.cli.terminal import complain, plain, progress_bar, show_people
from demeanor.core.errors import DemeanorError, InputError

SpeechModel = Annotated[
    str,
    typer.Option(
        metavar="SIZE", help="Whisper's size: tiny, base, small, medium or large-v3-turbo."
    ),
]
ModelsFolder = Annotated[
    Path | None,
    typer.Option(
        "--models",
        metavar="DIR",
        envvar="DEMEANOR_MODELS",
        help="The folder for downloaded models.",
    ),
]


def analyze(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            metavar="INPUT...", help="Video, sound, pictures, text, transcripts, folders."
        ),
    ],
    out: Annotated[
        Path, typer.Option("--out", "-o", metavar="DIR", help="Where results go.")
    ] = Path("demeanor-results"),
    fps: Annotated[
        float, typer.Option(help="Face readings a second. Blinks need 15 or more.")
    ] = 5.0,
    language: Annotated[
        str | None,
        typer.Option(metavar="CODE", help="The spoken language, such as en. Default: detect it."),
    ] = None,
    speakers: Annotated[
        int | None, typer.Option(metavar="N", help="How many people speak. Default: count them.")
    ] = None,
    transcript: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="SRT or WebVTT to use instead of recognizing speech."),
    ] = None,
    overlay: Annotated[
        bool, typer.Option("--overlay", help="Also write the video with readings drawn on.")
    ] = False,
    speech_model: SpeechModel = "base",
    models: ModelsFolder = None,
) -> None:
    """Write each input's result, tables and report, and summary.csv over all."""
    from demeanor.api import Analyzer
    from demeanor.report.folder import REPORT
    from demeanor.study.inputs import find_inputs
    from demeanor.study.output import Output

    files, output = find_inputs(inputs), Output(out)
    if transcript and len(files) > 1:
        raise DemeanorError("--transcript belongs to one recording, and there are several inputs")
    options: dict[str, Any] = {
        "speech_model": speech_model,
        "language": language,
        "speakers": speakers,
    }
    done = 0
    with progress_bar() as progress:
        analyzer = Analyzer(fps=fps, models=models, progress=progress, **options)
        try:
            for file in files:
                try:
                    if file.is_dir():
                        raise InputError(file, "holds no video, sound, pictures or text")
                    folder = output.place(file)
                    result = analyzer.analyze(
                        file, transcript=transcript, out=folder, overlay=overlay
                    )
                except InputError as error:
                    complain(error)
                except (DemeanorError, OSError):  # the next file would fare no better
                    raise
                except Exception as error:
                    complain(DemeanorError(f"failed unexpectedly: {error!r}"), file)
                else:
                    done += 1
                    print(plain(file))
                    show_people(result)
                    print(f"  Report: {plain(folder / REPORT)}")
        finally:
            if done:
                output.summarize()
    if done < len(files):
        raise typer.Exit(1)
