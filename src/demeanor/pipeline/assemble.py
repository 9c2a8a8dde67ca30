"""The steps that need the whole recording: who is who, and from that the result."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from demeanor.core.faces import FaceTable
from demeanor.core.limits import MAX_FACES
from demeanor.core.observations import FaceSample, Heard, Line, Track
from demeanor.core.profile import Profile
from demeanor.core.result import Cue, Result, Segment, Source
from demeanor.core.span import Span
from demeanor.core.table import Table
from demeanor.face.shape import UNITS
from demeanor.people.faces import FaceGroups, group_faces, may_be_one
from demeanor.pipeline.hearing import Hearing, hear, language, read_stretches
from demeanor.pipeline.sight import Sight
from demeanor.pipeline.subject import Roll, WhoError
from demeanor.pipeline.timeline import completed
from demeanor.pipeline.toolkit import Toolkit


@dataclass(frozen=True)
class Given:
    """What is known of a recording besides what the stages observe."""

    lines: Sequence[Line] | None = None
    notes: Sequence[str] = ()
    profile: Profile | None = None
    sensors: Table | None = None
    subject: str | None = None  # whom the profile and the sensors belong to
    told: Callable[[int, int], None] = lambda *_: None  # how many stretches are read, of how many


@dataclass
class Observed:
    """A collected stream of observations."""

    tracks: dict[int, Track] = field(default_factory=lambda: defaultdict(Track))
    phrases: list[Heard] = field(default_factory=list)
    crowded: bool = False
    _frame: tuple[float, int] = (-1.0, 0)  # the latest one's time, and its faces so far

    def add(self, observation: FaceSample | Heard) -> None:
        if isinstance(observation, Heard):
            self.phrases.append(observation)
            return
        self.tracks[observation.track].add(observation)
        time, faces = self._frame
        self._frame = observation.time, faces + 1 if observation.time == time else 1
        self.crowded |= self._frame[1] == MAX_FACES

    @classmethod
    def collect(cls, observations: Iterable[FaceSample | Heard]) -> "Observed":
        observed = cls()
        for observation in observations:
            observed.add(observation)
        return observed


def _faces(observed: Observed, source: Source) -> FaceGroups:
    tracks = list(observed.tracks.values())
    if source.kind == "picture":
        return FaceGroups([[track] for track in tracks], 0, 0)
    return group_faces(tracks, min(source.width or 0, source.height or 0), source.duration)


def _joined(faces: Sequence[list[Track]], pairs: Iterable[tuple[int, int]]) -> list[list[Track]]:
    """A face looks different to another camera, but it keeps its voice."""
    groups = dict(enumerate(faces))
    for kept, gone in pairs:
        if gone in groups and may_be_one(groups[kept], groups[gone]):
            groups[kept] = sorted(groups[kept] + groups.pop(gone), key=lambda track: track.span)
    return list(groups.values())


def _ids(
    faces: Sequence[Sequence[Track]], hearing: Hearing
) -> tuple[dict[int, str], dict[int, str]]:
    """The person of each face and of each speaker, in order of appearance, then from the left."""
    first = {
        ("face", at): (tracks[0].span.start, tracks[0]["box"][0, 0])
        for at, tracks in enumerate(faces)
    }
    keys = {}
    for stretch in hearing.stretches:
        face = hearing.face_of.get(stretch.speaker)
        key = keys[stretch.speaker] = ("voice", stretch.speaker) if face is None else ("face", face)
        first.setdefault(key, (stretch.span.start, float("inf")))
    ids = {key: f"P{at}" for at, key in enumerate(sorted(first, key=first.__getitem__), 1)}
    return {at: ids["face", at] for at in range(len(faces))}, {
        s: ids[key] for s, key in keys.items()
    }


def _notes(
    source: Source, observed: Observed, groups: FaceGroups, segments: Sequence[Segment], unread: int
) -> list[str]:
    mute = sum(segment.text is None for segment in segments)
    notes = [
        (source.kind in ("video", "picture") and not groups.people, "No face was found."),
        (groups.posters, f"Left out {groups.posters} face(s) that never moved, as on a poster."),
        (groups.glimpses, f"Left out {groups.glimpses} face(s) seen for under a second."),
        (observed.crowded and source.kind == "video", f"Only {MAX_FACES} faces were followed."),
        (mute, f"No words could be made out in {mute} segment(s) of speech."),
        (unread, f"The words of {unread} segment(s) were not read: they are not in English, "
         "and there is no reliable translation."),
    ]  # fmt: skip
    return [note for applies, note in notes if applies]


def _belonging(given: Given, roll: Roll) -> tuple[dict[str, Profile], Table, list[str]]:
    """The profile and the sensors with their people, or else a note on why they are left out."""
    profiles, sensors, notes = {}, Table(), []
    try:
        if given.profile:
            profiles = dict.fromkeys(roll.profiled(given.profile, given.subject), given.profile)
    except WhoError as error:
        notes.append(f"The profile was not applied: {error}.")
    if given.sensors:
        person = ""
        try:
            person = roll.find(given.subject)
        except WhoError as error:
            notes.append(f"The sensors are shown but belong to nobody: {error}.")
        sensors = given.sensors.changed(person=np.full(len(given.sensors), person))
    return profiles, sensors, notes


def assemble(observed: Observed, source: Source, toolkit: Toolkit, given: Given) -> Result:
    groups = _faces(observed, source)
    # A track too short to hold a reading still counts as part of a person, but not as one.
    faces = [tracks for tracks in groups.people if any(track["read"].any() for track in tracks)]
    hearing = hear(observed.phrases, given.lines, faces, toolkit.options.speakers)
    if len(fewer := _joined(faces, hearing.one_voice)) < len(faces):
        faces, hearing = fewer, hear(observed.phrases, given.lines, fewer, toolkit.options.speakers)
    face_ids, speaker_ids = _ids(faces, hearing)
    read = read_stretches(hearing, speaker_ids, toolkit, given.told)
    segments = [segment for segment, _ in read]
    everyone = sorted({*face_ids.values(), *speaker_ids.values()}, key=lambda id_: int(id_[1:]))
    names = dict.fromkeys(everyone) | {speaker_ids[s]: name for s, name in hearing.names.items()}
    profiles, sensors, left_out = _belonging(given, Roll(names, face_ids.values()))

    tables, thumbnails, rest = [], {}, {}
    cues: list[Cue] = []
    for at, person in face_ids.items():
        known = profiles[person].rest if person in profiles else {}
        resting = np.array([known.get(unit, 0) for unit in UNITS]) if known else None
        sight = Sight(person, faces[at], toolkit.faces().expression().labels, resting)
        tables.append(sight.table())
        rest[person] = dict(zip(UNITS, sight.rest.tolist(), strict=True))
        cues += sight.cues([segment.span for segment in segments if segment.person == person])
        thumbnails[person] = sight.thumbnail()

    end = max([source.duration, *(segment.end for segment in segments)])
    unread = sum(foreign for _, foreign in read)
    result = Result(
        source=source.changed(language=language(hearing.stretches), duration=end),
        options=toolkit.options,
        versions=toolkit.versions(),
        notes=[*given.notes, *_notes(source, observed, groups, segments, unread), *left_out],
        people=[],
        segments=segments,
        cues=sorted(cues, key=lambda cue: cue.start),
        rest=rest,
        profiles=profiles,
        faces=FaceTable.joined(tables),
        sensors=sensors.during(Span(0, end)),
        thumbnails=thumbnails,
    )
    return completed(result, names, toolkit.fusion())
