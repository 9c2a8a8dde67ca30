"""`demeanor analyze`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from demeanor.cli import options
from demeanor.cli.terminal import complain, plain, progress_bar, show_people

SHOWN = 12  # of more inputs than this, only the count is


def analyze(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            metavar="INPUT...", help="Video, sound, pictures, text, transcripts, folders."
        ),
    ],
    out: options.Out = options.RESULTS,
    fps: options.Fps = 5.0,
    language: options.Language = None,
    speakers: Annotated[
        int | None, Option(metavar="N", help="How many people speak. Default: count them.")
    ] = None,
    transcript: Annotated[
        Path | None, Option(metavar="FILE", help="SRT or WebVTT to use instead of recognition.")
    ] = None,
    overlay: Annotated[
        bool, Option("--overlay", help="Also write the video with readings drawn on.")
    ] = False,
    events: Annotated[
        Path | None, Option(metavar="TABLE", help="Questions or stimuli: file, start, end, label.")
    ] = None,
    participants: Annotated[
        Path | None, Option(metavar="TABLE", help="Each file's group, and any other columns.")
    ] = None,
    profile: Annotated[Path | None, Option(metavar="FILE", help="As `adapt` made it.")] = None,
    sensors: Annotated[
        Path | None, Option(metavar="INPUT", help="Body signals, recorded alongside.")
    ] = None,
    offset: Annotated[
        float | None,
        Option(metavar="SECONDS", help="How long the sensors ran before the recording."),
    ] = None,
    rest: options.Rest = None,
    sensor_arousal: Annotated[
        bool, Option("--sensor-arousal", help="Let sensed stress join the fused arousal.")
    ] = False,
    subject: options.Subject = None,
    fusion: options.Fusion = "reliability",
    speech_model: options.SpeechModel = "base",
    device: options.Device = "cpu",
    trained: options.Trained = None,
    workers: Annotated[
        int | None, Option(min=1, metavar="N", help="Files at once. Default: by the cores.")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    models: options.ModelsFolder = None,
) -> None:
    """Write each input's result, tables and report, and summary.csv over all."""
    from demeanor.report.folder import REPORT, read_json
    from demeanor.study.output import PAGE
    from demeanor.study.run import analyze_study

    with progress_bar() as progress:
        study = analyze_study(
            inputs, out, events=events, participants=participants, workers=workers,
            scheduler=scheduler, progress=progress, fps=fps, language=language, speakers=speakers,
            fusion=fusion, speech_model=speech_model, sensor_arousal=sensor_arousal, models=models,
            trained=trained or [], transcript=transcript, overlay=overlay, profile=profile,
            device=device, subject=subject, sensors=sensors, offset=offset, rest=rest,
        )  # fmt: skip
    for file, folder in study.folders.items() if len(study.folders) <= SHOWN else ():
        print(plain(file))
        show_people(read_json(folder))
        print(f"  Report: {plain(folder / REPORT)}")
    if len(study.folders) > 1 or study.skipped:
        fresh = len(study.folders) - study.skipped
        print(f"{fresh} analyzed, {study.skipped} done before, {len(study.failed)} failed.")
    if study.folders and (out / PAGE).exists():
        print(f"Study: {plain(out / PAGE)}")
    for line in *study.warnings, *study.failed.values():
        complain(line)
    if study.failed:
        raise typer.Exit(1)
