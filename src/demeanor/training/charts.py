"""Pictures of a confusion matrix and of learning curves."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure


def draw_confusion(
    path: Path, title: str, classes: Sequence[str], matrix: Sequence[Sequence[int]]
) -> None:
    counts = np.array(matrix)
    rows, unread = np.flatnonzero(counts.any(1)), bool(counts[:, -1].any())
    counts = counts[rows, : len(classes) + unread]
    shares = counts / counts.sum(1, keepdims=True)
    figure = Figure((2.5 + 0.6 * counts.shape[1], 2 + 0.55 * len(rows)), layout="constrained")
    axes = figure.subplots()
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for (row, column), share in np.ndenumerate(shares):
        axes.text(
            column,
            row,
            f"{share:.0%}",
            ha="center",
            va="center",
            color="white" if share > 0.55 else "black",
        )
    axes.set_xticks(
        range(counts.shape[1]), [*classes, *["(unread)"] * unread], rotation=40, ha="right"
    )
    axes.set_yticks(
        range(len(rows)),
        [f"{classes[at]} ({n})" for at, n in zip(rows.tolist(), counts.sum(1), strict=True)],
    )
    axes.set(xlabel="read as", ylabel="label (items)")
    axes.set_title(title, parse_math=False)
    figure.savefig(path, dpi=120)


def draw_curves(path: Path, history: Sequence[Mapping[str, float]]) -> None:
    names = [name for name in history[0] if name != "step"]
    figure = Figure((3.6 * len(names), 3), layout="constrained")
    for axes, name in zip(figure.subplots(1, len(names), squeeze=False)[0], names, strict=True):
        axes.plot([point["step"] for point in history], [point[name] for point in history], "o-")
        axes.set(xlabel="step", title=name.replace("_", " "))
    figure.savefig(path, dpi=120)
