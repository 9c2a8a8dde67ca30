"""A result as timed labels, in the formats of ELAN, Praat and subtitles."""

import html
import mimetypes
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from demeanor.core.result import Result

Interval = tuple[int, int, str]  # in milliseconds


def _tiers(result: Result) -> dict[str, list[Interval]]:
    """No two intervals of a tier overlap, which neither ELAN nor Praat allows."""
    found: dict[str, list[Interval]] = defaultdict(list)
    for person in result.people:
        name = f"{person.id} {person.name}" if person.name else person.id
        labelled = [
            (tier, s, s.text if tier == "text" else getattr(s, tier) and getattr(s, tier).marked)
            for tier in ("text", "fused", "face", "voice", "words")
            for s in result.of_person(person.id)
        ]
        cues = [(cue.cue, cue, cue.cue) for cue in result.cues if cue.person == person.id]
        for tier, timed, text in (*labelled, *cues):
            start, end = round(timed.start * 1000), round(timed.end * 1000)
            if text and end > start:
                own = f"{name} {tier}"
                while found[own] and found[own][-1][1] > start:
                    own += " +"
                found[own].append((start, end, text))
    return found


def write_eaf(path: Path, result: Result) -> None:
    from pympi import Eaf

    document = Eaf(author="Demeanor")
    for tier, intervals in _tiers(result).items():
        document.add_tier(tier)
        for interval in intervals:
            document.add_annotation(tier, *interval)
    if len(document.tiers) > 1:
        document.remove_tier("default")
    if result.source.kind in ("video", "sound") and Path(result.source.path or "").is_absolute():
        media = Path(result.source.path or "")
        kind = mimetypes.guess_type(media.name)[0] or "unknown"
        document.add_linked_file(media.as_uri(), mimetype=kind)
    document.to_file(str(path))


def write_textgrid(path: Path, result: Result) -> None:
    from pympi import TextGrid

    tiers = _tiers(result) or {"nothing found": []}
    grid = TextGrid(xmax=result.source.duration)
    for name, intervals in tiers.items():
        tier = grid.add_tier(name.replace('"', "'"))
        for start, end, text in intervals:
            tier.add_interval(start / 1000, end / 1000, text, check=False)
    grid.to_file(str(path))


def _stamp(seconds: float, mark: str) -> str:
    minutes, rest = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{rest // 1000:02}{mark}{rest % 1000:03}"


def _captions(result: Result, mark: str) -> Iterator[tuple[str, str, str]]:
    labels = {person.id: person.label for person in result.people}
    for s in result.segments:
        if s.end > s.start and (s.text or s.fused):
            text = " ".join(filter(None, (s.text, f"[{s.fused.marked}]" if s.fused else None)))
            yield f"{_stamp(s.start, mark)} --> {_stamp(s.end, mark)}", labels[s.person], text


def write_vtt(path: Path, result: Result) -> None:
    cues = (
        f"{times}\n<v {html.escape(name, False)}>{html.escape(text, False)}\n"
        for times, name, text in _captions(result, ".")
    )
    path.write_text("\n".join(["WEBVTT\n", *cues]), encoding="utf-8")


def write_srt(path: Path, result: Result) -> None:
    """SRT has no escapes, so what players would take for markup becomes its lookalike."""
    plain = str.maketrans("<>{}", "\u2039\u203a()")
    cues = (
        f"{number}\n{times}\n{f'{name}: {text}'.translate(plain)}\n"
        for number, (times, name, text) in enumerate(_captions(result, ","), 1)
    )
    path.write_text("\n".join(cues), encoding="utf-8")
