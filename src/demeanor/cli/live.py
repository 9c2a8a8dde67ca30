"""`demeanor live`."""

import json
import signal
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from demeanor.cli import options
from demeanor.cli.terminal import complain, progress_bar
from demeanor.core.errors import DemeanorError


def live(
    source: Annotated[
        str, Option(metavar="WHAT", help="A camera's number, mic, a stream's address or a file.")
    ] = "0",
    out: Annotated[
        Path | None, Option("--out", "-o", metavar="DIR", help="Save the result here at the end.")
    ] = None,
    sound: Annotated[bool, Option(help="Whether to listen.")] = True,
    paced: Annotated[
        bool, Option(help="Play a file at its own pace, or as fast as can be.")
    ] = True,
    post: Annotated[
        str | None, Option(metavar="ADDRESS", help="Post each sentence there, as JSON.")
    ] = None,
    post_sound: Annotated[bool, Option("--post-sound", help="With its sound.")] = False,
    lsl: Annotated[bool, Option("--lsl", help="Send events to Lab Streaming Layer.")] = False,
    fps: options.Fps = 5.0,
    language: options.Language = None,
    fusion: options.Fusion = "reliability",
    speech_model: options.SpeechModel = "base",
    device: options.Device = "cpu",
    trained: options.Trained = None,
    models: options.ModelsFolder = None,
) -> None:
    """Print events as JSON lines while they happen. Ctrl-C ends it."""
    from datetime import datetime

    from demeanor import api
    from demeanor.realtime.outlets import LslOutlet, Poster
    from demeanor.study.output import Output

    if post_sound and not post:
        raise DemeanorError("--post-sound needs --post")
    output = out and Output(out)
    with ExitStack() as stack:
        outlets: list[Any] = [Poster(post, complain)] if post else []
        outlets = [
            stack.enter_context(closing(o)) for o in outlets + ([LslOutlet()] if lsl else [])
        ]
        with progress_bar() as progress:
            run = api.live(
                source, microphone=sound, paced=paced, keep=bool(out), with_sound=post_sound,
                fps=fps, language=language, fusion=fusion, speech_model=speech_model, device=device,
                trained=trained or [], models=models, progress=progress,
            )  # fmt: skip

        def interrupted(*_: object) -> None:
            signal.signal(signal.SIGINT, signal.default_int_handler)  # a second one ends it at once
            run.stop()

        for number in signal.SIGINT, signal.SIGTERM:
            signal.signal(number, interrupted)
        began = False
        try:
            with suppress(BrokenPipeError), closing(run.events()) as events:
                for event in events:
                    for note in () if began else run.notes:
                        complain(note)
                    began = True
                    for outlet in outlets:
                        outlet.send(event)
                    print(json.dumps({k: v for k, v in event.items() if k != "sound"}), flush=True)
        finally:  # also when the camera is unplugged
            if output and began:
                folder = output.free(f"live {datetime.now():%Y-%m-%d %H.%M.%S}")
                api.save(run.result(), folder)
                output.summarize()
                complain(f"the result is in {folder}")
    if run.dropped:
        complain(f"{run.dropped} frame(s) were dropped to keep up")
