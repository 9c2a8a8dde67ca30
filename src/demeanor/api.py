"""Analyzing one recording, and working with its result."""

import os
from collections.abc import Generator, Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from demeanor.core.errors import DemeanorError, InputError
from demeanor.core.limits import MAX_TEXT_BYTES
from demeanor.core.observations import Line
from demeanor.core.options import Options, SpeechModel
from demeanor.core.packets import Frame, Sound
from demeanor.core.progress import Progress, silent
from demeanor.core.result import Result, Source
from demeanor.media.text import TEXT_SUFFIXES, plain_lines, read_lines
from demeanor.models.store import Store
from demeanor.pipeline.assemble import Observed, assemble
from demeanor.pipeline.timeline import moments
from demeanor.pipeline.toolkit import Toolkit
from demeanor.report import folder

PathLike = str | os.PathLike[str]


def _checked(given: PathLike) -> Path:
    path = Path(given)
    if not path.is_file():
        raise InputError(path, "a folder, not a file" if path.is_dir() else "no such file")
    if not os.access(path, os.R_OK):
        raise InputError(path, "no permission to read it")
    if not path.stat().st_size:
        raise InputError(path, "the file is empty")
    return path


def source_path(path: Path) -> str:
    """How a result names its file. Bytes of the name that are not text become question marks."""
    return str(path.resolve()).encode(errors="replace").decode()


class Analyzer:
    """Analyzes one input after another, and keeps each model loaded from its first need.

    `models` is the folder for downloaded models. `progress` is told how far the work has come.
    The other arguments are described by `Options`.
    """

    def __init__(
        self,
        *,
        fps: float = 5.0,
        speech_model: SpeechModel = "base",
        language: str | None = None,
        speakers: int | None = None,
        models: PathLike | None = None,
        progress: Progress = silent,
    ) -> None:
        self.options = Options.checked(
            fps=fps, speech_model=speech_model, language=language, speakers=speakers
        )
        self._toolkit = Toolkit(self.options, Store(Path(models) if models else None, progress))
        self._progress = progress

    def analyze(
        self,
        path: PathLike,
        *,
        transcript: PathLike | None = None,
        out: PathLike | None = None,
        overlay: bool = False,
    ) -> Result:
        """Analyze a video, sound, picture, text or transcript file.

        `transcript` is an SRT or WebVTT file to use instead of recognizing speech. `out` is a
        folder for the report and tables; with `overlay` it gets the video with readings drawn on.
        """
        file = _checked(path)
        lines = None if transcript is None else read_lines(_checked(transcript))
        if lines and not lines[-1].span.end:
            raise InputError(
                str(transcript), "has no times, so it cannot be matched to a recording"
            )
        if out is None:
            if overlay:
                raise DemeanorError("an overlay needs `out`, a folder to be written to")
            return self._analyze(file, lines, None)
        with folder.staged(Path(out)) as stage:
            result = self._analyze(file, lines, stage)
            if overlay and result.source.kind == "video":
                from demeanor.report.overlay import write_overlay

                write_overlay(file, result, stage / folder.OVERLAY, self._progress)
            folder.write_result(stage, result, moments(result))
        return result

    def analyze_text(self, text: str) -> Result:
        """Analyze one person's text, with a segment for each line."""
        if len(text) > MAX_TEXT_BYTES:
            raise InputError("the text", f"more than {MAX_TEXT_BYTES // 10**6} MB, the limit")
        lines = plain_lines(text.encode(errors="replace").decode())
        return assemble(Observed(), Source(path=None, kind="text"), self._toolkit, lines)

    def _analyze(self, file: Path, lines: list[Line] | None, stage: Path | None) -> Result:
        # The work is spread over threads already, and more of them would only get in the way.
        with threadpool_limits(1, "blas"):
            if file.suffix.lower() in TEXT_SUFFIXES:
                result = self._text(file)
            else:
                from demeanor.media.picture import read_picture

                if (picture := read_picture(file)) is None:
                    return self._recording(file, lines, stage)
                result = self._picture(file, picture, stage)
        if lines:
            raise InputError(file, "not a recording, so it cannot have a transcript")
        return result

    def _text(self, file: Path) -> Result:
        lines = read_lines(file)
        spoken = any(line.name or line.span.end for line in lines)
        source = Source(path=source_path(file), kind="transcript" if spoken else "text")
        return assemble(Observed(), source, self._toolkit, lines)

    def _picture(self, file: Path, picture: Frame, stage: Path | None) -> Result:
        from demeanor.face.stage import FaceStage
        from demeanor.report.preview import write_picture

        observed = Observed.collect(
            FaceStage(self._toolkit.faces(), self.options.fps).still(picture)
        )
        if stage:
            write_picture(picture, stage / folder.PICTURE)
        height, width = (round(length * picture.scale) for length in picture.pixels.shape[:2])
        source = Source(path=source_path(file), kind="picture", width=width, height=height)
        return assemble(observed, source, self._toolkit)

    def _recording(self, file: Path, lines: list[Line] | None, stage: Path | None) -> Result:
        from demeanor.face.stage import frame_rate
        from demeanor.media.recording import Recording
        from demeanor.pipeline.stream import observe
        from demeanor.report.preview import recorded

        def reported(packets: Iterable[Frame | Sound]) -> Generator[Frame | Sound]:
            for packet in packets:
                self._progress(file.name, recording.duration, recording.declared)
                yield packet

        with Recording(file) as recording:
            packets = reported(recording.packets(frame_rate(self.options.fps)))
            if stage:
                streams = {"video": bool(recording.video), "sound": bool(recording.tracks)}
                packets = recorded(packets, stage / folder.MOVIE, recording.declared, **streams)
            with closing(packets):
                observed = Observed.collect(
                    observe(packets, self._toolkit, transcribe=lines is None)
                )
        notes = recording.notes
        if not observed.phrases:
            notes.append("No speech was found." if recording.tracks else "The file has no sound.")
        if lines:
            late = sum(line.span.start >= recording.duration for line in lines)
            if late == len(lines):
                raise InputError(file, "the transcript starts after this recording ends")
            if late:
                notes.append(f"{late} line(s) of the transcript come after the recording's end.")
        width, height = recording.size or (None, None)
        source = Source(
            path=source_path(file), kind="video" if width else "sound",
            duration=recording.duration, width=width, height=height,
        )  # fmt: skip
        return assemble(observed, source, self._toolkit, lines, notes)


def analyze(
    path: PathLike,
    *,
    transcript: PathLike | None = None,
    out: PathLike | None = None,
    overlay: bool = False,
    **options: Any,
) -> Result:
    """Analyze one file. `options` are those of `Analyzer`, which is quicker for many files."""
    return Analyzer(**options).analyze(path, transcript=transcript, out=out, overlay=overlay)


def load(path: PathLike) -> Result:
    """The result stored in a folder."""
    return folder.read_result(Path(path))


def save(result: Result, path: PathLike) -> None:
    """Write a result's files to a folder. If it was loaded from there, its report keeps the recording."""
    target = Path(path)
    with folder.staged(target) as stage:
        if (target / folder.RESULT).exists() and folder.read_json(target).source == result.source:
            folder.keep_media(target, stage)
        folder.write_result(stage, result, moments(result))
