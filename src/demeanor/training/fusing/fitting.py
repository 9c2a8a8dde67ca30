"""Fitting the learned methods of fusion, and storing each as ONNX."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from skl2onnx import to_onnx
from skl2onnx.common.data_types import FloatTensorType
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.tree import DecisionTreeClassifier

from demeanor.core.errors import DemeanorError
from demeanor.core.labels import COORDINATES, LABEL_OF
from demeanor.core.reading import WINDOWS
from demeanor.fusion.learned import model_input
from demeanor.training.export import export, write_card
from demeanor.training.fusing.attention import fit_attention
from demeanor.training.fusing.cases import Case, rated

LEAST = 3  # cases of a class


def _classifier(method: str) -> Any:
    if method == "forest":
        return RandomForestClassifier(60, max_leaf_nodes=60, min_samples_leaf=2, random_state=0)
    if method == "adaboost":  # its own probabilities are all nearly even
        boosted = AdaBoostClassifier(
            DecisionTreeClassifier(max_depth=3), n_estimators=50, learning_rate=0.5, random_state=0
        )
        return CalibratedClassifierCV(boosted, cv=LEAST, ensemble=False)
    if method == "mlp":
        return MLPClassifier(
            (48,), alpha=0.5, max_iter=600, tol=1e-3, learning_rate_init=0.005, random_state=0
        )
    return LogisticRegression(C=0.05, max_iter=1000)


def _with_gaps(cases: Sequence[Case]) -> Iterator[Case]:
    """Each case, and a copy without one source in turn, so that a missing one is no surprise."""
    for at, case in enumerate(cases):
        yield case
        if len(names := list(case.content)) > 1:
            gone = names[at % len(names)]
            yield replace(case, content={n: r for n, r in case.content.items() if n != gone})


def fit(method: str, cases: Sequence[Case], reads: Mapping[str, str], out: Path) -> None:
    """`reads` are the versions of the models whose readings the cases hold."""
    sources = sorted({name for case in cases for name in case.content})
    if method != "attention":
        counts = Counter(LABEL_OF[case.label] for case in cases)
        if len(counts) < 2 or min(counts.values()) < LEAST:
            raise DemeanorError(f"fusion needs two classes, and {LEAST} training items of each")
    cases, name = list(_with_gaps(cases)), f"fusion-{method}"
    inputs = np.array([model_input(method, sources, case.content) for case in cases])
    card = {"method": method, "sources": sources, "reads": dict(reads)}
    if method == "attention":
        targets = [rated(c) or [COORDINATES[LABEL_OF[c.label]]] * WINDOWS for c in cases]
        taught = "ratings over time" if rated(cases[0]) else "the coordinates of class labels"
        card |= {"sources": ["voice", "face"], "trained_on": taught}
        export(fit_attention(inputs, np.array(targets)), name, out, list(inputs[:50]), card)
        return
    labels, classes = np.unique([LABEL_OF[case.label] for case in cases], return_inverse=True)
    model = _classifier(method).fit(inputs, classes)
    graph = to_onnx(
        model, name=name, initial_types=[("input", FloatTensorType([None, inputs.shape[1]]))],
        options={id(model): {"zipmap": False}}, target_opset={"": 17, "ai.onnx.ml": 3},
    )  # fmt: skip
    out.mkdir(parents=True, exist_ok=True)
    (out / f"{name}.onnx").write_bytes(graph.SerializeToString())
    write_card(name, out, card | {"labels": labels.tolist()})
