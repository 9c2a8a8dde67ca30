"""Plain text, and transcripts: SRT, WebVTT, and the forms that Zoom and Teams save."""

import html
import re
from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path

import charset_normalizer

from demeanor.core.errors import InputError
from demeanor.core.limits import MAX_HOURS, MAX_LINES, MAX_TEXT_BYTES
from demeanor.core.observations import Line
from demeanor.core.span import Span

TIMED_SUFFIXES = {".srt", ".vtt"}
TEXT_SUFFIXES = {".txt", ".text", ".md", *TIMED_SUFFIXES}
UNTIMED = Span(0.0, 0.0)

_TIME = r"(?:\d{1,3}:)?\d{1,3}:\d{1,2}(?:[.,]\d{1,7})?"
_TIMING = re.compile(rf"({_TIME})\s*--?>\s*({_TIME})(?:\s.*)?")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>", re.IGNORECASE)
_MARKUP = re.compile(
    r"</?(?:[biucv]|font|lang|ruby|rt)(?:[.\s][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}", re.IGNORECASE
)
_NAMED = re.compile(r"(?:- ?|>> ?)?([^\s:!?\"][^:!?\"]{0,59}?) ?(?:: |\uff1a)\s*(\S.*)")
_FILLED = re.compile(r"\S[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*")  # a line that is not empty
_WEBVTT_BLOCK = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    if path.stat().st_size > limit:
        raise InputError(path, f"more than {limit // 10**6} MB of text, the limit")
    found = charset_normalizer.from_path(
        path, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1
    )
    # Valid UTF-8 is UTF-8, though in a short file its garbled reading may score as well.
    text = min(found, key=lambda t: ("\0" in str(t), t.encoding != "utf_8"), default=None)
    if text is None or "\0" in str(text):
        raise InputError(path, "not readable as text: save it as UTF-8")
    return str(text)


def read_lines(path: Path) -> list[Line]:
    """A transcript's cues in order of time, or each line of plain text."""
    rows = text_rows(read_text(path), path)
    if any(_TIMING.fullmatch(row) for row in rows):
        lines = _cues(path, rows)
    elif path.suffix.lower() in TIMED_SUFFIXES:
        raise InputError(path, "holds no cue with times like 00:00:01.000 --> 00:00:04.000")
    else:
        lines = plain_lines(rows)
    if not lines:
        raise InputError(path, "holds no text")
    return _named(lines)


def text_rows(text: str, name: Path | str) -> list[str]:
    if next(islice(_FILLED.finditer(text), MAX_LINES, None), None):
        raise InputError(name, f"more than {MAX_LINES:,} lines, the limit")
    return [" ".join(row.split()) for row in text.splitlines()]


def plain_lines(rows: list[str]) -> list[Line]:
    return [Line(UNTIMED, row) for row in rows if row]


def _seconds(stamp: str) -> float:
    parts = stamp.replace(",", ".").split(":")
    return sum(float(part) * 60**place for place, part in enumerate(reversed(parts)))


def _cues(path: Path, rows: list[str]) -> list[Line]:
    timings = {at: match for at, row in enumerate(rows) if (match := _TIMING.fullmatch(row))}
    for at, row in enumerate(rows):
        if at not in timings and "-->" in row and re.match(r"-?\d+:", row):
            raise InputError(path, f"line {at + 1}: cannot read the times in {row[:60]!r}")
    lines = []
    for at, following in zip(timings, [*list(timings)[1:], len(rows)], strict=True):
        span = Span(*map(_seconds, timings[at].groups()))
        if span.duration < 0 or span.end > MAX_HOURS * 3600:
            cause = "ends before it starts" if span.duration < 0 else f"is past {MAX_HOURS} hours"
            raise InputError(path, f"line {at + 1}: the cue {cause}")
        lines += _turns(span, _body(rows[at + 1 : following], last=following == len(rows)))
    return sorted(lines, key=lambda line: line.span.start)


def _body(rows: list[str], *, last: bool) -> list[str]:
    """A cue's text, out of the rows up to the next cue's times."""
    blocks = [block.strip().split("\n") for block in "\n".join(rows).split("\n\n") if block.strip()]
    if blocks and not last:  # the next cue's number or id stands alone, just above its times
        if len(blocks) > 1 and len(blocks[-1]) == 1 and (rows[-1] or blocks[-1][0].isdigit()):
            blocks.pop()
        elif rows[-1] and (rows[-1].isdigit() or rows[-2:-1] == [""]):
            blocks[-1].pop()
    return [row for block in blocks if block and not _WEBVTT_BLOCK.match(block[0]) for row in block]


def _turns(span: Span, rows: list[str]) -> list[Line]:
    """A cue's text by speaker. Two speakers in one cue share its time by how much they say."""
    marked = "".join(
        ("<v >" if at and _NAMED.fullmatch(row) and _NAMED.fullmatch(rows[0]) else " ") + row
        for at, row in enumerate(rows)
    )
    pieces = ["", *_VOICE.split(marked)]
    cleaned = [" ".join(html.unescape(_MARKUP.sub("", piece)).split()) for piece in pieces]
    turns = [(name, text) for name, text in zip(cleaned[::2], cleaned[1::2], strict=True) if text]
    total, done, lines = sum(len(text) for _, text in turns), 0, []
    for name, text in turns:
        start, end = (span.start + span.duration * n / total for n in (done, done + len(text)))
        lines.append(Line(Span(start, end), text, name or None))
        done += len(text)
    return lines


def _is_name(prefix: str, count: int) -> bool:
    """A phrase that comes once and ends in a lower-case word is part of what was said."""
    *others, last = prefix.split()
    return count > 1 or (count == 1 and not (others and last.isalpha() and last.islower()))


def _named(lines: list[Line]) -> list[Line]:
    """Take `Name: text` apart, where the file as a whole shows that these are names.

    A line without a name goes to whoever spoke last, and a name is spelled as it first was.
    """
    matches = [None if line.name else _NAMED.fullmatch(line.text) for line in lines]
    counts = Counter(m[1].casefold() for m in matches if m and len(m[1].split()) <= 6)
    timed = any(line.span.end for line in lines)
    recurring = sum(count for count in counts.values() if count > 1)
    dense = counts.total() * 2 > len(lines) and (timed or recurring or 1 < len(lines) <= 4)
    # Some transcripts name a speaker only when the turn changes.
    sparse = bool(matches[0]) and len(counts) > 1 and (timed or recurring * 2 > counts.total())
    spellings: dict[str, str] = {}
    named, name = [], None
    for line, match in zip(lines, matches, strict=True):
        if match and (dense or sparse) and _is_name(match[1], counts[match[1].casefold()]):
            line = Line(line.span, match[2], match[1])
        name = spellings.setdefault(line.name.casefold(), line.name) if line.name else name
        named.append(replace(line, name=name))
    return named
