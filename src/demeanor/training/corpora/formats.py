"""Recognizing a corpus by its files, and reading it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from demeanor.core.errors import InputError
from demeanor.core.labels import Channel
from demeanor.training.corpora import faces, own, speech, text
from demeanor.training.corpora.items import Item


@dataclass(frozen=True)
class Format:
    name: str
    channel: Channel
    marker: str  # a pattern that only this corpus's files match
    read: Callable[[Path], Iterable[Item[Any]]]


_N, _NN = "[0-9]", "[0-9][0-9]"
_JAVA = f"{_NN}-{_NN}-0[1-6]_{_NN}"
FORMATS = (
    Format("fer+", "face", "fer2013new.csv", faces.fer),
    Format("fer2013", "face", "", faces.fer2013),  # the same files, with their original labels
    Format("muxspace", "face", "legend.csv", faces.muxspace),
    Format("london", "face", "smiling_front", faces.london),
    Format("fairface", "face", "fairface_label_val.csv", faces.fairface),
    Format("raf-db", "face", "list_patition_label.txt", faces.raf_db),
    Format("affectnet", "face", "*_exp.npy", faces.affectnet),
    Format("java-sed", "face", f"{_JAVA}.mp4", partial(speech.java_sed, pattern="*.mp4")),
    Format("crema-d", "voice", f"1{_N}{_NN}_???_???_??.wav", speech.crema_d),
    Format("ravdess", "voice", f"03-01-{_NN}-{_NN}-{_NN}-{_NN}-{_NN}.wav", speech.ravdess),
    Format("emodb", "voice", f"{_NN}[ab]{_NN}[WLEAFTN]?.wav", speech.emodb),
    Format("nemo", "voice", f"[A-Z][A-Z]0_*_{_N}.wav", speech.nemo),
    Format("ased", "voice", f"0[1-5]*/[a-z][1-5]-{_NN}-{_NN}-{_NN}-{_NN}.wav", speech.ased),
    Format("java-sed", "voice", f"{_JAVA}.wav", speech.java_sed),
    Format("tess", "voice", "[OY]AF_*.wav", speech.tess),
    Format("savee", "voice", f"[DJK][CEKL]/s[au]{_NN}.wav", speech.savee),
    Format("librispeech", "voice", "*.trans.txt", speech.librispeech),
    Format("goemotions", "words", "emotions.txt", text.goemotions),
    Format("meld", "words", "*_sent_emo.csv", text.meld),
    Format("emotionlines", "words", "friends.test.json", text.emotionlines),
    Format("xed", "words", "en-annotated.tsv", lambda f: chain(text.xed(f), text.xed_neutral(f))),
    Format("brighter", "words", "track_b", text.brighter),
    Format("emobank", "words", "emobank.csv", text.emobank),
    Format("dailydialog", "words", "data.zip", text.dailydialog),
)


@dataclass(frozen=True)
class Corpus:
    name: str
    items: list[Item[Any]]


def read_corpus(path: Path, channel: Channel, name: str | None = None) -> Corpus:
    """A published corpus, a folder per class, or a table. `name` says which corpus it is."""
    if not path.exists():
        raise InputError(path, "no such file or folder")
    if path.is_file():
        return Corpus(path.name, own.table(path, channel))
    formats = [f for f in FORMATS if f.channel == channel]
    found = [
        f for f in formats if (f.name == name if name else f.marker and any(path.rglob(f.marker)))
    ]
    if name and not found:
        raise InputError(path, f"--format must be one of {', '.join(f.name for f in formats)}")
    if len(found) > 1:
        raise InputError(
            path, f"holds {' and '.join(f.name for f in found)}: name the folder of one"
        )
    if not found:
        return Corpus(path.resolve().name, own.folder_per_class(path, channel))
    try:
        return Corpus(found[0].name, list(found[0].read(path)))
    except (KeyError, IndexError, ValueError) as error:
        raise InputError(
            path, f"not laid out as {found[0].name} is published ({error!r})"
        ) from error
