"""A result in the W3C's Emotion Markup Language 1.0."""

from pathlib import Path
from urllib.parse import quote
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from demeanor.core.labels import EMOTIONS
from demeanor.core.result import Result

_MODES = {"face": "face", "voice": "voice", "words": "text"}
_VOCABULARIES = {"category": EMOTIONS, "dimension": ("valence", "arousal")}


def write_emotionml(path: Path, result: Result) -> None:
    """An `emotion` for each fused segment. The format's scales run from 0 to 1."""
    root = Element("emotionml", xmlns="http://www.w3.org/2009/10/emotionml", version="1.0")
    for kind, names in _VOCABULARIES.items():
        root.set(f"{kind}-set", f"#{kind}")
        vocabulary = SubElement(root, "vocabulary", type=kind, id=kind)
        vocabulary.extend(Element("item", name=name) for name in names)
    media = quote(Path(result.source.path or "text").name)
    for number, segment in enumerate(result.segments, 1):
        if fused := segment.fused:
            modes = " ".join(_MODES[channel] for channel in segment.channels)
            emotion = SubElement(root, "emotion", {"expressed-through": modes}, id=f"s{number}")
            SubElement(emotion, "category", name=fused.emotion, confidence=str(fused.confidence))
            for name in _VOCABULARIES["dimension"]:
                value = (getattr(fused, name) + 1) / 2
                SubElement(emotion, "dimension", name=name, value=f"{value:.4f}")
            moment = f"#t={segment.start},{segment.end}" * (segment.end > segment.start)
            SubElement(emotion, "reference", role="expressedBy", uri=media + moment)
            SubElement(emotion, "reference", role="experiencedBy", uri=f"person:{segment.person}")
    indent(root)
    ElementTree(root).write(path, "utf-8", xml_declaration=True)
