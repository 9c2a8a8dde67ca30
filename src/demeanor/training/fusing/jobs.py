"""What `demeanor train fusion` and `demeanor evaluate fusion` do."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from demeanor.api import Analyzer
from demeanor.core.errors import DemeanorError, InputError
from demeanor.core.labels import CHANNELS, COORDINATES, LABEL_OF
from demeanor.core.options import LEARNED
from demeanor.core.reading import WINDOWS
from demeanor.fusion.learned import Learned
from demeanor.fusion.methods import RULES, Method, fuse
from demeanor.models.runtime import WEIGHTS, Network
from demeanor.report.tables import replace_tables
from demeanor.training.evaluation import evaluate
from demeanor.training.fusing.cases import Case, rated, read_cases
from demeanor.training.metrics import rating_scores
from demeanor.training.scoring import Prediction

OWN_SCORES = {"scores": "a user's own"}
HEADER = [
    "method",
    "accuracy",
    "accuracy_low",
    "accuracy_high",
    "mean_recall",
    "valence_ccc",
    "arousal_ccc",
]


def versions(analyzer: Analyzer) -> dict[str, str]:
    return {channel: analyzer.toolkit.versions()[channel] for channel in CHANNELS}


def train_fusion(paths: Sequence[Path], out: Path, method: str | None, **how: Any) -> list[str]:
    """Fits one method, or all that the data allow, to everything but the test speakers."""
    from demeanor.training.fusing.fitting import fit

    if method and method not in LEARNED:
        raise DemeanorError(f"--recipe for fusion is one of {', '.join(LEARNED)}")
    analyzer = Analyzer(**how)
    read = [read_cases(path, analyzer) for path in paths]
    cases = [case for some, _ in read for case in some if case.split != "test" and case.content]
    if not cases:
        raise InputError(paths[0], "holds nothing to train on")
    own = any(scores for _, scores in read)
    # Scores have no embeddings, and ratings have no classes.
    allowed = LEARNED[:3] if own else LEARNED if all(c.labels for c in cases) else LEARNED[-1:]
    if method and method not in allowed:
        raise InputError(paths[0], f"can train only {', '.join(allowed)}")
    for name in (chosen := list[str]([method] if method else allowed)):
        fit(name, cases, OWN_SCORES if own else versions(analyzer), out)
    return chosen


def _row(name: str, method: Method, cases: Sequence[Case], only: str | None = None) -> list[Any]:
    sources = [{n: r for n, r in case.content.items() if only in (None, n)} for case in cases]
    classes: list[float | None] = [None] * 4
    if all(case.labels for case in cases):
        fused = [fuse(method, channels) for channels in sources]
        scores = evaluate(cases, [Prediction(r) if r else None for r in fused], name)["scores"]
        classes = [
            scores["accuracy"]["value"],
            *scores["accuracy"]["interval"],
            scores["mean_recall"]["value"],
        ]
    truth = np.concatenate([rated(c) or [COORDINATES[LABEL_OF[c.label]]] * WINDOWS for c in cases])
    said = np.concatenate(
        [np.resize(method(s, {}).affect if s else 0, (WINDOWS, 2)) for s in sources]
    )
    return [
        name,
        *classes,
        *(round(rating_scores(t, s)["ccc"], 4) for t, s in zip(truth.T, said.T, strict=True)),
    ]


def compared(
    cases: Sequence[Case], reads: Mapping[str, str], trained: Path | None = None
) -> Iterator[list[Any]]:
    """A row of `HEADER` for each source alone, and for each method that fits these readings."""
    for source in sorted({name for case in cases for name in case.content}):
        yield _row(f"{source} alone", RULES["sum"], cases, source)
    yield from (_row(name, rule, cases) for name, rule in RULES.items())
    for name in LEARNED:
        mine = trained is not None and (trained / f"fusion-{name}.json").exists()
        network = Network(f"fusion-{name}", trained if trained and mine else WEIGHTS)
        if network.card["reads"] == reads:
            yield _row(f"{name} (yours)" if mine else name, Learned(network), cases)
        elif mine:
            raise InputError(trained or "", "was fitted to other models or scores than these")


def evaluate_fusion(
    path: Path, out: Path, split: str, trained: Path | None, **how: Any
) -> list[list[Any]]:
    """Without ratings, valence and arousal are scored against the coordinates of the labels."""
    analyzer = Analyzer(trained=trained or (), **how)
    cases, own = read_cases(path, analyzer, split)
    if not any(case.content for case in cases):
        raise InputError(path, f"has no readable {split} items: choose another --split")
    rows = list(compared(cases, OWN_SCORES if own else versions(analyzer), trained))
    replace_tables({out / f"fusion-{split}.csv": (HEADER, rows)})
    return [
        HEADER,
        *([name, *("" if v is None else f"{v:.3f}" for v in rest)] for name, *rest in rows),
    ]
