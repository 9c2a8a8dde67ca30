"""What `demeanor pictures` does, from folders to written files."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import cv2

from demeanor.core.errors import DemeanorError, InputError
from demeanor.core.files import check_ours, replacing
from demeanor.pictures.gallery import Gallery, small
from demeanor.pictures.suggesting import RESPONSE, WEIGHTS, responses, suggestions
from demeanor.pipeline.subject import Roll
from demeanor.report.folder import read_result
from demeanor.report.page import TITLE_END, template
from demeanor.report.tables import replace_tables
from demeanor.study.design import Names, event_rows
from demeanor.study.inputs import PICTURE_SUFFIXES, find_inputs

RATINGS, SUGGESTIONS, PAGE = "ratings.csv", "suggestions.csv", "suggestions.html"


def _pictures(paths: Sequence[Path]) -> list[Path]:
    found = find_inputs(paths, suffixes=PICTURE_SUFFIXES)
    if empty := [path for path in found if path.is_dir()]:
        raise InputError(empty[0], "holds no pictures")
    return [path.resolve() if path.exists() else path for path in found]


def _name(path: Path, folder: Path) -> str:
    inside = path.is_relative_to(folder := folder.resolve()) and path != folder
    return (
        (path.relative_to(folder).as_posix() if inside else path.name)
        .encode(errors="replace")
        .decode()
    )


def rate(folder: Path, out: Path, ask: int, **how: Any) -> Gallery:
    """`how` are arguments of `Gallery.of`. `ask` is how many to propose for rating by people."""
    gallery = Gallery.of(_pictures([folder]), **how)
    order = {at: place for place, at in enumerate(islice(gallery.worth_rating(), ask), 1)}
    rows = (
        [_name(path, folder), *evoked, order.get(at)]
        for at, (path, evoked) in enumerate(
            zip(gallery.paths, gallery.evoked.astype(float).round(3), strict=True)
        )
    )
    replace_tables({out / RATINGS: (["picture", "valence", "arousal", "rate_next"], rows)})
    return gallery


def responded(folder: Path, stored: Path, events: Path, subject: str | None) -> dict[Path, float]:
    """By picture: how the person responded. Each event's label names a picture of the folder."""
    result, shown = read_result(stored), defaultdict(list)
    recording, pictures = Names([Path(result.source.path or "")]), Names(_pictures([folder]))
    for row, event in event_rows(events):
        for picture in pictures.named(event.label, row) if recording(row) else ():
            shown[picture].append(row.span())
    if not shown:
        raise InputError(events, f"no label of this recording names a picture in {folder}")
    return responses(result, Roll.of(result).find(subject), shown)


def suggest(
    folder: Path, out: Path, count: int, like: Sequence[Path], dislike: Sequence[Path],
    shown: dict[Path, float], **how: Any,
) -> tuple[Gallery, int]:  # fmt: skip
    """Returns how many pictures it suggests. None that was `shown` is among them."""
    check_ours(out / PAGE, TITLE_END)
    liked = _pictures(like) + [path for path, value in shown.items() if value >= RESPONSE]
    disliked = _pictures(dislike) + [path for path, value in shown.items() if value <= -RESPONSE]
    if not (liked := [path for path in dict.fromkeys(liked) if path not in disliked]):
        raise DemeanorError("no picture is known that they responded well to: name one with --like")
    own = _pictures([folder])
    gallery = Gallery.of(list(dict.fromkeys([*liked, *disliked, *own])), **how)
    place = {path: at for at, path in enumerate(gallery.paths)}
    if not {*liked, *disliked} <= set(place):
        raise gallery.unread[0]
    candidates = [place[path] for path in own if path in place and path not in shown]
    examples = ([place[path] for path in some] for some in (liked, disliked))
    chosen = list(islice(suggestions(gallery, candidates, next(examples), next(examples)), count))
    names = [_name(path, folder) for path in gallery.paths]
    rows = (
        [names[s.at], names[s.because], *(round(v, 3) for v in (s.relevance, *s.likeness.values()))]
        for s in chosen
    )
    replace_tables({out / SUGGESTIONS: (["picture", "because", "relevance", *WEIGHTS], rows)})
    with replacing(out / PAGE) as scratch:
        template(PAGE, "demeanor.pictures").stream(
            chosen=chosen, names=names, weights=WEIGHTS, evoked=gallery.evoked,
            liked=[place[path] for path in liked], disliked=[place[path] for path in disliked],
            jpeg=lambda at: cv2.imencode(".jpg", small(gallery.paths[at])[..., ::-1])[1].tobytes(),
        ).dump(str(scratch), "utf-8")  # fmt: skip
    return gallery, len(chosen)
