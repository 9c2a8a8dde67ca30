"""What the action units and head pose were checked against, and how fast one face is followed.

python benchmarks/actions.py --data CORPORA
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from arguments import run_parts
from sklearn.metrics import roc_auc_score
from speed import SAMPLE

import demeanor
from demeanor.core.options import Options
from demeanor.face.actions import intensities
from demeanor.face.shape import UNITS, Shape
from demeanor.media.recording import Recording
from demeanor.models.store import Store
from demeanor.pipeline.stream import observe
from demeanor.pipeline.toolkit import Toolkit
from demeanor.training.corpora.faces import genki
from demeanor.training.recipes.shape import posed

# The expression in which FACS's prototypes have each unit.
SHOWN_IN = {
    "AU01": "surprise", "AU02": "surprise", "AU04": "anger", "AU05": "surprise", "AU06": "joy",
    "AU07": "anger", "AU09": "disgust", "AU10": "disgust", "AU12": "joy", "AU20": "fear",
    "AU25": "surprise", "AU26": "surprise",
}  # fmt: skip


def smiles_and_pose(data, _):
    analyzer, rows, items = demeanor.Analyzer(), [], list(genki(data / "genki4k"))
    for item in items:
        if len(faces := analyzer.analyze(item.content).faces):
            at = faces["width"].argmax()
            pose = [np.degrees(faces[f"pose_R{axis}"][at]) for axis in "yxz"]
            rows.append([faces["AU12_r"][at], *pose, *item.ratings.values()])
    au12, *angles = np.array(rows).T
    print(
        f"GENKI-4K: a face in {len(rows)} of {len(items)}; "
        f"AU12 AUC {roc_auc_score(angles[3], au12):.3f}"
    )
    # GENKI's yaw and pitch turn the other way from OpenFace's.
    for name, ours, theirs, sign in zip(
        ("yaw", "pitch", "roll"), angles[:3], angles[4:], (-1, -1, 1), strict=True
    ):
        print(f"  {name}: mean error {np.abs(ours - sign * theirs).mean():.1f} degrees")


def units(data, split):
    with TemporaryDirectory() as scratch:
        faces = posed(data, Path(scratch), split)
    shape = Shape.load()
    measures = np.array([shape.measure(points)[1] for points in faces["points"]])
    found = intensities(measures, np.zeros(len(UNITS)), 0)
    for unit, label in SHOWN_IN.items():
        rows = np.isin(faces["label"], (label, "neutral"))
        shown = faces["label"][rows] == label
        print(
            f"{unit}: {label} ({shown.sum()}) against neutral, "
            f"AUC {roc_auc_score(shown, found[unit][rows]):.2f}"
        )


def following(*_):
    toolkit = Toolkit(Options(fps=25), Store())
    for _ in range(2):  # the first round loads the models
        with Recording(SAMPLE) as recording:
            start = time.perf_counter()
            count = sum(1 for _ in observe(recording.packets(25, sound=False), toolkit))
    print(
        "one face, with units and expression on every frame: "
        f"{count / (time.perf_counter() - start):.0f} frames a second"
    )


if __name__ == "__main__":
    run_parts(__doc__, smiles_and_pose, units, following)
