"""Irony of two kinds: in the wording, and in a face or voice that contradicts it."""

from typing import Any

from demeanor.core.labels import NEGATIVE, POSITIVE
from demeanor.core.result import FLAGGED, Segment


def irony(segment: Segment) -> dict[str, Any]:
    """The segment's fields for irony, given its readings and the irony of its words."""
    words = segment.words
    if words is None:
        return {}
    said, opposed = (POSITIVE, NEGATIVE) if words.polarity == "positive" else (NEGATIVE, POSITIVE)
    meant = words.chance_of(said) * words.reliability * (words.polarity != "neutral")
    others = {name: reading for name, reading in segment.channels.items() if name != "words"}
    # A channel that sides with the words makes it a mixed display rather than a contradiction.
    backed = max((r.chance_of(said) * r.reliability for r in others.values()), default=0)
    against = {
        name: meant * reading.chance_of(opposed) * reading.reliability * (1 - backed / 2)
        for name, reading in others.items()
    }
    behaviour = round(max(against.values()), 4) if against else None
    evidence = [
        f"the words are {words.polarity}, but the {name} shows {others[name].emotion}"
        for name, score in against.items()
        if score >= FLAGGED
    ]
    if (segment.irony_words or 0) >= FLAGGED:
        evidence.append("the wording reads as ironic")
    return {
        "irony": max(segment.irony_words or 0.0, behaviour or 0.0),
        "irony_behaviour": behaviour,
        "irony_evidence": "; ".join(evidence) or None,
    }
