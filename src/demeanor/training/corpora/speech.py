"""Speech and video corpora, split by speaker. Each reader takes the corpus's own folder."""

from collections.abc import Callable, Container, Iterator
from pathlib import Path

from demeanor.training.corpora.items import Item, Split, find, rows

Clips = Iterator[Item[Path]]
_CREMA = {
    "ANG": "anger",
    "DIS": "disgust",
    "FEA": "fear",
    "HAP": "joy",
    "NEU": "neutral",
    "SAD": "sadness",
}
_RAVDESS = ("neutral", "calm", "joy", "sadness", "anger", "fear", "disgust", "surprise")
_EMODB = {
    "W": "anger",
    "L": "boredom",
    "E": "disgust",
    "A": "fear",
    "F": "joy",
    "T": "sadness",
    "N": "neutral",
}
_JAVA = ("neutral", "sadness", "joy", "surprise", "fear", "anger")
_WORDS = {
    "happiness": "joy", "happy": "joy", "surprised": "surprise", "ps": "surprise",
    "fearful": "fear", "sad": "sadness", "angry": "anger",
}  # fmt: skip


def _split(speaker: str, test: Container[str], dev: Container[str] = ()) -> Split:
    return "test" if speaker in test else "dev" if speaker in dev else "train"


def crema_d(folder: Path) -> Clips:
    """Labelled with the intended emotion. `intensity` (0 to 1) is what listeners rated."""
    votes, actors = (
        rows(folder, name) if any(folder.rglob(name)) else ()
        for name in ("tabulatedVotes.csv", "VideoDemographics.csv")
    )
    voice_only = (row for row in votes if row[""].startswith("1"))
    heard = {row["fileName"]: {"intensity": float(row["meanEmoResp"]) / 100} for row in voice_only}
    groups = {row["ActorID"]: {"sex": row["Sex"], "race": row["Race"]} for row in actors}
    for path in find(folder, "*.wav"):
        actor, _, emotion, _ = path.stem.split("_")
        ratings = heard.get(path.stem, {}) if emotion != "NEU" else {}
        split, labels = _split(actor[-1], "16", "3"), {_CREMA[emotion]: 1.0}
        yield Item(path, split, labels, ratings, f"crema-{actor}", groups.get(actor, {}))


def ravdess(folder: Path) -> Clips:
    """The test actors are the first of the five published folds."""
    for path in find(folder, "03-01-*.wav"):
        _, _, emotion, *_, actor = path.stem.split("-")
        split = _split(actor, ("02", "05", "14", "15", "16"), ("03", "06"))
        yield Item(path, split, {_RAVDESS[int(emotion) - 1]: 1.0}, person=f"ravdess-{actor}")


def emodb(folder: Path) -> Clips:
    for path in find(folder, "*.wav"):
        actor = path.name[:2]
        yield Item(
            path, _split(actor, ("03", "08")), {_EMODB[path.name[5]]: 1.0}, person=f"emodb-{actor}"
        )


def nemo(folder: Path) -> Clips:
    for path in find(folder, "*.wav"):
        actor, word, _ = path.stem.split("_")
        yield Item(
            path,
            _split(actor, (), ("EB0", "WR0")),
            {_WORDS.get(word, word): 1.0},
            person=f"nemo-{actor}",
        )


def ased(folder: Path) -> Clips:
    for path in find(folder, "*.wav"):
        speaker, word = path.stem[-2:], path.parent.name[2:].lower()
        yield Item(
            path,
            _split(speaker[-1], (), "3"),
            {_WORDS.get(word, word): 1.0},
            person=f"ased-{speaker}",
        )


def java_sed(folder: Path, pattern: str = "*.wav") -> Clips:
    """The sound clips or, with the pattern `*.mp4`, the same actors' videos."""
    for path in find(folder, pattern):
        actor, _, emotion = path.stem[:8].split("-")
        split = _split(actor, ("01", "04", "06", "09"), ("05", "08"))
        yield Item(path, split, {_JAVA[int(emotion) - 1]: 1.0}, person=f"java-{actor}")


def tess(folder: Path) -> Clips:
    for path in find(folder, "*.wav"):
        word = path.stem.rpartition("_")[2].lower()
        yield Item(path, "test", {_WORDS.get(word, word): 1.0}, person=f"tess-{path.name[0]}")


def savee(folder: Path) -> Clips:
    labels = {
        "a": "anger",
        "d": "disgust",
        "f": "fear",
        "h": "joy",
        "n": "neutral",
        "sa": "sadness",
        "su": "surprise",
    }
    for path in find(folder, "[DJK][CEKL]/*.wav"):
        actor = path.parent.name
        yield Item(
            path,
            _split(actor, ["KL"], ["JK"]),
            {labels[path.stem[:-2]]: 1.0},
            person=f"savee-{actor}",
        )


def librispeech(folder: Path) -> Clips:
    """Read speech, taken as neutral. Odd speaker ids are for tests."""
    for path in find(folder, "*.flac"):
        speaker = path.name.partition("-")[0]
        yield Item(
            path, _split(speaker[-1], "13579", "6"), {"neutral": 1.0}, person=f"libri-{speaker}"
        )


def librispeech_text(folder: Path) -> dict[str, str]:
    """What is said in each file, by its stem."""
    lines = (line for path in find(folder, "*.trans.txt") for line in path.read_text().splitlines())
    return {stem: text for stem, _, text in (line.partition(" ") for line in lines)}


READERS: dict[str, Callable[[Path], Clips]] = {
    "crema-d": crema_d, "ravdess": ravdess, "emodb": emodb, "nemo": nemo, "ased": ased,
    "java-sed-audio": java_sed, "librispeech": librispeech, "tess": tess,
}  # fmt: skip
