"""The steps that need the whole recording: who is who, and from that the result."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from demeanor.core.faces import FaceTable
from demeanor.core.limits import MAX_FACES
from demeanor.core.observations import FaceSample, Heard, Line, Track
from demeanor.core.result import Cue, Result, Segment, Source
from demeanor.people.faces import FaceGroups, group_faces
from demeanor.pipeline.hearing import Hearing, hear, language, read_stretch
from demeanor.pipeline.sight import Sight
from demeanor.pipeline.timeline import completed
from demeanor.pipeline.toolkit import Toolkit


@dataclass
class Observed:
    """A collected stream of observations."""

    tracks: dict[int, Track] = field(default_factory=lambda: defaultdict(Track))
    phrases: list[Heard] = field(default_factory=list)
    crowded: bool = False

    @classmethod
    def collect(cls, observations: Iterable[FaceSample | Heard]) -> "Observed":
        observed, time, faces = cls(), -1.0, 0
        for observation in observations:
            if isinstance(observation, Heard):
                observed.phrases.append(observation)
            else:
                observed.tracks[observation.track].add(observation)
                time, faces = observation.time, faces + 1 if observation.time == time else 1
                observed.crowded |= faces == MAX_FACES
        return observed


def _faces(observed: Observed, source: Source) -> FaceGroups:
    tracks = list(observed.tracks.values())
    if source.kind == "picture":
        return FaceGroups([[track] for track in tracks], 0, 0)
    return group_faces(tracks, min(source.width or 0, source.height or 0), source.duration)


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
        (observed.crowded and source.kind == "video", f"Only {MAX_FACES} faces at once were followed."),
        (mute, f"No words could be made out in {mute} segment(s) of speech."),
        (unread, f"The words of {unread} segment(s) were not read: they are not in English, and there is no reliable translation."),
    ]  # fmt: skip
    return [note for applies, note in notes if applies]


def assemble(
    observed: Observed,
    source: Source,
    toolkit: Toolkit,
    lines: Sequence[Line] | None = None,
    notes: Sequence[str] = (),
) -> Result:
    groups = _faces(observed, source)
    # A track too short to hold a reading still counts as part of a person, but not as one.
    faces = [tracks for tracks in groups.people if any(track["read"].any() for track in tracks)]
    hearing = hear(observed.phrases, lines, faces, toolkit.options.speakers)
    face_ids, speaker_ids = _ids(faces, hearing)
    read = [read_stretch(s, speaker_ids[s.speaker], hearing, toolkit) for s in hearing.stretches]
    segments = [segment for segment, _ in read]

    tables, thumbnails = [], {}
    cues: list[Cue] = []
    for at, person in face_ids.items():
        tracks = [track for track in faces[at] if track["read"].any()]
        sight = Sight(person, tracks, toolkit.faces().expression().labels)
        tables.append(sight.table())
        cues += sight.cues([segment.span for segment in segments if segment.person == person])
        thumbnails[person] = sight.thumbnail()

    names = dict.fromkeys(
        sorted({*face_ids.values(), *speaker_ids.values()}, key=lambda p: int(p[1:]))
    )
    names |= {speaker_ids[speaker]: name for speaker, name in hearing.names.items()}
    end = max([source.duration, *(segment.end for segment in segments)])
    result = Result(
        source=source.model_copy(update={"language": language(hearing.stretches), "duration": end}),
        options=toolkit.options,
        versions=toolkit.versions(),
        notes=[
            *notes,
            *_notes(source, observed, groups, segments, sum(unread for _, unread in read)),
        ],
        people=[],
        segments=segments,
        cues=sorted(cues, key=lambda cue: cue.start),
        faces=FaceTable.joined(tables),
        thumbnails=thumbnails,
    )
    return completed(result, names)
