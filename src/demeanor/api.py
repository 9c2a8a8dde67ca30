"""Analyzing one recording, and working with its result."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from threadpoolctl import threadpool_limits

from demeanor.core.errors import DemeanorError, InputError, needs_extra
from demeanor.core.files import PathLike, readable
from demeanor.core.limits import MAX_TEXT_BYTES
from demeanor.core.options import Device, Fusion, Options, SpeechModel
from demeanor.core.packets import Frame, Sound
from demeanor.core.profile import Profile
from demeanor.core.progress import Progress, silent
from demeanor.core.result import Result, Source, source_path
from demeanor.core.span import read_span
from demeanor.media.text import TEXT_SUFFIXES, plain_lines, read_lines, text_rows
from demeanor.models.store import Store
from demeanor.pipeline.assemble import Given, Observed, assemble
from demeanor.pipeline.toolkit import Toolkit
from demeanor.report import folder

if TYPE_CHECKING:
    from demeanor.realtime.session import Live
    from demeanor.realtime.sources import Origin
    from demeanor.sensors.body import Sensors

FOR_FILE = "transcript", "profile", "sensors", "offset", "rest", "subject", "out", "overlay"


class Analyzer:
    """Analyzes one input after another, and keeps each model loaded from its first need.

    `models` is the folder for downloaded models, and `trained` are folders from `demeanor train`.
    `threads` limits those that decode and transcribe, and `device` is where Whisper runs.
    `progress` is told how far the work has come.
    The other arguments are described by `Options`.
    """

    def __init__(
        self,
        *,
        fps: float = 5.0,
        speech_model: SpeechModel = "base",
        language: str | None = None,
        speakers: int | None = None,
        fusion: Fusion = "reliability",
        sensor_arousal: bool = False,
        models: PathLike | None = None,
        trained: PathLike | Sequence[PathLike] = (),
        threads: int | None = None,
        device: Device = "cpu",
        progress: Progress = silent,
    ) -> None:
        self.options = Options.checked(
            fps=fps, speech_model=speech_model, language=language, speakers=speakers,
            fusion=fusion, sensor_arousal=sensor_arousal,
        )  # fmt: skip
        folders = [trained] if isinstance(trained, str | os.PathLike) else trained
        self.progress = progress
        store = Store(Path(models) if models else None, lambda *news: self.progress(*news))
        self.toolkit = Toolkit(
            self.options, store, [Path(name) for name in folders], threads, device
        )

    def analyze(
        self,
        path: PathLike,
        *,
        transcript: PathLike | None = None,
        profile: PathLike | Profile | None = None,
        sensors: PathLike | None = None,
        offset: float | None = None,
        rest: str | None = None,
        subject: str | None = None,
        out: PathLike | None = None,
        overlay: bool = False,
    ) -> Result:
        """Analyze a video, sound, picture, text or transcript file.

        `transcript` is an SRT or WebVTT file to use instead of recognizing speech. `subject` is the
        person whom `profile` and `sensors` belong to. The sensors ran for `offset` seconds before
        the recording, and `rest` is a stretch of theirs such as "0:30-3:00". `out` is a folder for
        the report and tables; with `overlay` it gets the video with readings drawn on.
        """
        file = readable(path)
        lines = None if transcript is None else read_lines(readable(transcript))
        if lines and not lines[-1].span.end:
            raise InputError(
                str(transcript), "has no times, so it cannot be matched to a recording"
            )
        if isinstance(profile, str | os.PathLike):
            profile = Profile.load(Path(profile))
        given = Given(lines, profile=profile, subject=subject)
        self.toolkit.fusion()  # so that a model that does not fit is refused before the work
        body = None
        if sensors is not None:
            with needs_extra("sensors"):
                from demeanor.sensors.body import Sensors

                body = Sensors(Path(sensors), read_span(rest) if rest else None, offset)
        elif offset is not None or rest:
            raise DemeanorError("an offset and a rest belong to sensors, and none are given")
        if out is None:
            if overlay:
                raise DemeanorError("an overlay needs `out`, a folder to be written to")
            return self._analyze(file, given, body, None)
        with folder.staged(Path(out)) as stage:
            result = self._analyze(file, given, body, stage)
            if overlay and result.source.kind == "video":
                from demeanor.report.overlay import write_overlay

                write_overlay(file, result, stage / folder.OVERLAY, self.progress)
            folder.write_result(stage, result)
        return result

    def analyze_text(self, text: str) -> Result:
        """Analyze one person's text, with a segment for each line."""
        if len(text) > MAX_TEXT_BYTES:
            raise InputError("the text", f"more than {MAX_TEXT_BYTES // 10**6} MB, the limit")
        lines = plain_lines(text_rows(text.encode(errors="replace").decode(), "the text"))
        return assemble(Observed(), Source(path=None, kind="text"), self.toolkit, Given(lines))

    def live(self, source: "Origin" = None, **how: Any) -> "Live":
        """Events from a camera, microphone, stream address or file; see `Live`."""
        from demeanor.realtime.session import Live

        return Live(self.toolkit, source, **how)

    def _analyze(
        self, file: Path, given: Given, sensors: "Sensors | None", stage: Path | None
    ) -> Result:
        # The work is spread over threads already, and more of them would only get in the way.
        with threadpool_limits(1, "blas"):
            picture = None
            if file.suffix.lower() not in TEXT_SUFFIXES:
                from demeanor.media.picture import read_picture

                if (picture := read_picture(file)) is None:
                    return self._recording(file, given, sensors, stage)
            if given.lines or sensors:
                raise InputError(file, "not a recording, so it can have no transcript or sensors")
            return (
                self._picture(file, picture, given, stage) if picture else self._text(file, given)
            )

    def _text(self, file: Path, given: Given) -> Result:
        lines = read_lines(file)
        spoken = any(line.name or line.span.end for line in lines)
        source = Source(path=source_path(file), kind="transcript" if spoken else "text")
        given = replace(given, lines=lines, told=partial(self.progress, file.name))
        return assemble(Observed(), source, self.toolkit, given)

    def _picture(self, file: Path, picture: Frame, given: Given, stage: Path | None) -> Result:
        from demeanor.face.stage import FaceStage
        from demeanor.report.preview import write_picture

        samples = FaceStage(self.toolkit.faces(), self.options.fps).still(picture)
        if stage:
            write_picture(picture, stage / folder.PICTURE)
        width, height = picture.size
        source = Source(path=source_path(file), kind="picture", width=width, height=height)
        return assemble(Observed.collect(samples), source, self.toolkit, given)

    def _recording(
        self, file: Path, given: Given, sensors: "Sensors | None", stage: Path | None
    ) -> Result:
        from demeanor.face.stage import frame_rate
        from demeanor.media.frames import one_opencv_thread
        from demeanor.media.recording import Recording
        from demeanor.pipeline.stream import LEAD, ahead, observe
        from demeanor.report.preview import recorded

        def reported(packets: Iterable[Frame | Sound]) -> Iterator[Frame | Sound]:
            for packet in packets:
                if isinstance(packet, Frame):
                    self.progress(file.name, packet.time, recording.declared)
                elif not recording.video:
                    self.progress(file.name, recording.duration, recording.declared)
                yield packet

        with Recording(file) as recording, one_opencv_thread():
            if sensors:
                body, note = sensors.aligned(file, recording.started, recording.declared)
                given = replace(given, sensors=body)
                recording.notes += note
            packets = recording.packets(
                frame_rate(self.options.fps), threads=self.toolkit.workers, lead=LEAD
            )
            if stage:
                streams = {"video": bool(recording.video), "sound": bool(recording.tracks)}
                packets = recorded(packets, stage / folder.MOVIE, recording.declared, **streams)
            with closing(packets), closing(ahead(packets)) as early:
                observed = Observed.collect(
                    observe(reported(early), self.toolkit, transcribe=not given.lines)
                )
        notes = recording.notes
        if not observed.phrases:
            notes.append("No speech was found." if recording.tracks else "The file has no sound.")
        if late := sum(line.span.start >= recording.duration for line in given.lines or ()):
            if late == len(given.lines or ()):
                raise InputError(file, "the transcript starts after this recording ends")
            notes.append(f"{late} line(s) of the transcript come after the recording's end.")
        source = Source.recorded(source_path(file), recording.duration, recording.size)
        return assemble(observed, source, self.toolkit, replace(given, notes=notes))


def analyze(path: PathLike, **options: Any) -> Result:
    """Analyze one file, with any arguments of `Analyzer` and of its `analyze`."""
    for_file = {name: options.pop(name) for name in FOR_FILE if name in options}
    return Analyzer(**options).analyze(path, **for_file)


def live(source: "Origin" = None, **options: Any) -> "Live":
    """Events as they happen, with any arguments of `Analyzer` and of `Live`."""
    names = "camera", "microphone", "paced", "keep", "with_sound"
    how = {name: options.pop(name) for name in names if name in options}
    return Analyzer(**options).live(source, **how)


def load(path: PathLike) -> Result:
    """The result stored in a folder."""
    return folder.read_result(Path(path))


def save(result: Result, path: PathLike) -> None:
    """Write a result's files to a folder. If it came from there, its report keeps the recording."""
    target = Path(path)
    with folder.staged(target) as stage:
        if (target / folder.RESULT).exists() and folder.read_json(target).source == result.source:
            folder.keep_media(target, stage)
        folder.write_result(stage, result)


def tables(result: Result) -> dict[str, Any]:
    """The result's tables by name, as pandas frames."""
    from demeanor.report.exports import frames

    return frames(result)
