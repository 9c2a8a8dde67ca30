"""Users' own data: a table, or a folder per class."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from demeanor.core.errors import InputError
from demeanor.core.labels import EMOTIONS, LABEL_OF, Channel
from demeanor.media.table import Row, read_table
from demeanor.media.text import read_text
from demeanor.training.corpora.items import Item, Split, split_people

COLUMNS = {
    "file": ("path", "filename", "filepath", "image", "clip", "item"),
    "text": ("sentence", "utterance"),
    "label": ("emotion", "class"),
    "speaker": ("person", "actor", "subject", "participant"),
    "split": ("set", "partition"),
    "valence": (),
    "arousal": (),
}
_SPLITS: dict[str, Split] = {
    "train": "train", "training": "train", "dev": "dev", "val": "dev", "valid": "dev",
    "validation": "dev", "test": "test", "testing": "test",
}  # fmt: skip
_KNOWN = f"one of {', '.join(EMOTIONS)}"


def _item(row: Row, channel: Channel) -> Item[Any]:
    content: Path | str = row.text("text" if channel == "words" else "file")
    if (
        channel != "words"
        and not (content := row.path.parent / row.text("file").replace("\\", "/")).is_file()
    ):
        raise row.error(f"there is no file {content}")
    return labelled(row, content)


def labelled(row: Row, content: Any) -> Item[Any]:
    if (label := row.text("label").casefold()) not in LABEL_OF:
        raise row.error(f"the label {row.text('label')!r} is not {_KNOWN}")
    if (split := row.text("split").casefold() if "split" in row.cells else "train") not in _SPLITS:
        raise row.error(f"the split {split!r} is not train, dev or test")
    ratings = {name: row.number(name) for name in ("valence", "arousal") if row.cells.get(name)}
    if any(abs(value) > 1 for value in ratings.values()):
        raise row.error("valence and arousal must lie between -1 and 1")
    person = row.text("speaker").casefold() if "speaker" in row.cells else ""
    groups = {
        name.casefold(): value.casefold()
        for name, value in row.cells.items()
        if name not in (*COLUMNS, "confidence", "answers")  # which `demeanor raters` adds
    }
    return Item(content, _SPLITS[split], {LABEL_OF[label]: 1.0}, ratings, person, groups)


def table(path: Path, channel: Channel) -> list[Item[Any]]:
    """Paths are relative to the table. Any further column is a group to report results by."""
    rows = read_table(path, COLUMNS, ["text" if channel == "words" else "file", "label"])
    return checked_splits(rows, [_item(row, channel) for row in rows])


def checked_splits(rows: list[Row], items: list[Item[Any]]) -> list[Item[Any]]:
    """As the table says, if no speaker is on two sides; or else by speaker."""
    if "split" not in rows[0].cells:
        return split_people(items)
    first: dict[str, Split] = {}
    for row, item in zip(rows, items, strict=True):
        if item.person and first.setdefault(item.person, item.split) != item.split:
            raise row.error(
                f"{row.text('speaker')} is in both {first[item.person]} and {item.split}"
            )
    return items


def _filed(folder: Path, channel: Channel) -> Iterator[tuple[Item[Any], bool]]:
    """Each item, and whether a folder names its split."""
    for path in sorted(folder.rglob("*")):
        parts = [part.casefold() for part in path.relative_to(folder).parts]
        if (
            not path.is_file()
            or len(parts) < 2
            or any(p.startswith((".", "__")) or p in ("thumbs.db", "desktop.ini") for p in parts)
        ):
            continue
        labels = [LABEL_OF[part] for part in parts[:-1] if part in LABEL_OF]
        splits = [_SPLITS[part] for part in parts[:-1] if part in _SPLITS]
        if not labels:
            raise InputError(path, f"not a known corpus, and no folder above it is named {_KNOWN}")
        person = "/".join(
            part for part in parts[:-1] if part not in LABEL_OF and part not in _SPLITS
        )
        item: Item[Any] = Item(
            path, splits[0] if splits else "train", {labels[-1]: 1.0}, person=person
        )
        lines = read_text(path).splitlines() if channel == "words" else None
        for content in [path] if lines is None else filter(str.strip, lines):
            yield replace(item, content=content), bool(splits)


def folder_per_class(folder: Path, channel: Channel) -> list[Item[Any]]:
    """`[SPLIT/][SPEAKER/]LABEL/FILE`, with folders in any order. Text has an item a line."""
    found = list(_filed(folder, channel))
    if not found:
        raise InputError(folder, "not a known corpus, and holds no folder per class")
    items = [item for item, _ in found]
    return items if any(named for _, named in found) else split_people(items)
