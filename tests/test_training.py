"""Training and evaluation for users, on tiny corpora that are made here."""

import json
from pathlib import Path

import numpy as np
import pytest
from making import ANSWER, SAMPLE, command, frames, sound, table, wav
from PIL import Image

import demeanor

pytest.importorskip("torch", reason="needs the train extra")

from demeanor.training.corpora.formats import read_corpus
from demeanor.training.fusing.jobs import evaluate_fusion, train_fusion
from demeanor.training.jobs import Job


@pytest.fixture(scope="module")
def corpora(tmp_path_factory):
    """Two classes that are easy to tell apart, of five speakers."""
    root, rng = tmp_path_factory.mktemp("corpora"), np.random.default_rng(0)
    rows = ["text;label;speaker"]
    for speaker in range(5):
        for label, speed in ("joy", 1.35), ("sadness", 0.8):
            for channel in "face", "voice":
                (root / channel / f"s{speaker}" / label).mkdir(parents=True)
            for take in range(3):
                name = f"s{speaker}/{label}/{take}"
                said = sound(ANSWER[0] + rng.uniform(0, 2), ANSWER[1])[:24000]
                wav(
                    root / "voice" / f"{name}.wav",
                    np.interp(np.arange(0, 24000, speed), np.arange(24000), said),
                )
                picture = frames()[int(rng.integers(100))].copy()
                picture[100:125, 250:390] //= 1 if label == "joy" else 4
                Image.fromarray(
                    picture + rng.integers(0, 2, picture.shape, np.uint8) * (picture < 250)
                ).save(root / "face" / f"{name}.png")
                rows.append(
                    f"The {'kettle' if speed > 1 else 'ladder'} is at {speaker}{take}."
                    f";{label};s{speaker}"
                )
    (root / "words.csv").write_text("\n".join(rows))
    return {"face": root / "face", "voice": root / "voice", "words": root / "words.csv"}


@pytest.mark.parametrize(
    ("channel", "recipe"),
    [
        ("face", "backbone"),
        ("face", "cnn"),
        ("voice", "backbone"),
        ("voice", "mfcc-cnn"),
        ("voice", "is09-svm"),
        ("words", "backbone"),
    ],
)
def test_a_trained_model_learns_and_analyze_takes_it(corpora, channel, recipe, tmp_path):
    Job(channel, tmp_path).train([corpora[channel]], recipe=recipe, epochs=12)
    report = Job(channel, tmp_path / "scores").evaluate(
        corpora[channel], trained=tmp_path, split="all"
    )
    assert report["scores"]["accuracy"]["value"] >= 0.8
    summary = demeanor.analyze(SAMPLE, trained=tmp_path).people[0].summary
    assert set(getattr(summary, channel).probabilities) == {"joy", "sadness"}


def test_evaluate_writes_scores_a_picture_and_an_audit(tmp_path):
    rows = ["I am so happy!,joy"] * 2 + [
        "This is so sad.,Sad",
        "I hate you!,angry",
        "I am so glad and happy today!,sad",
    ]
    (tmp_path / "a.csv").write_text("\n".join(["text,label", *rows]))
    done = command("evaluate", "words", "a.csv", "--split", "all", "-o", "out", cwd=tmp_path)
    assert done.returncode == 0 and list(tmp_path.glob("out/*confusion.png"))
    assert (
        json.loads(next(tmp_path.glob("out/*.json")).read_text())["scores"]["accuracy"]["value"]
        == 0.8
    )
    assert len(table(next(tmp_path.glob("out/*audit.csv")))) == 2


def test_no_speaker_is_on_two_sides(corpora, tmp_path):
    items = read_corpus(corpora["voice"], "voice").items
    assert len({(i.person, i.split) for i in items}) == 5 and {i.split for i in items} == {
        "train",
        "dev",
        "test",
    }
    (tmp_path / "a.csv").write_text("text,label,speaker,split\na,joy,Ana,train\nb,joy,ana,test\n")
    with pytest.raises(demeanor.InputError, match="in both"):
        read_corpus(tmp_path / "a.csv", "words")


def test_the_layouts_of_licensed_corpora_are_recognized(tmp_path):
    def made(*names):
        for name in names:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).touch()

    made(
        "savee/DC/sa01.wav",
        "savee/KL/su02.wav",
        "raf/Image/aligned/train_00001_aligned.jpg",
        "raf/EmoLabel/x",
        "net/images/7.jpg",
        "net/annotations/x",
    )
    (tmp_path / "raf/EmoLabel/list_patition_label.txt").write_text("train_00001.jpg 5\n")
    for kind, value in ("exp", "1"), ("val", "0.5"), ("aro", "-0.25"):
        np.save(tmp_path / f"net/annotations/7_{kind}.npy", value)
    assert [i.label for i in read_corpus(tmp_path / "savee", "voice").items] == [
        "sadness",
        "surprise",
    ]
    assert [i.label for i in read_corpus(tmp_path / "raf", "face").items] == ["sadness"]
    [item] = read_corpus(tmp_path / "net", "face").items
    assert (item.label, item.ratings) == ("joy", {"valence": 0.5, "arousal": -0.25})


def test_aggregators_learn_from_a_users_own_scores(tmp_path):
    rng, rows = (
        np.random.default_rng(0),
        ["speaker,label,good_joy,good_anger,wrong_joy,wrong_anger"],
    )
    for at in range(200):
        good, wrong = (
            np.roll([p, 1 - p], at % 2) for p in (rng.uniform(0.45, 0.8), rng.uniform(0, 0.3))
        )
        rows.append(",".join(map(str, [at // 20, ["joy", "anger"][at % 2], *good, *wrong])))
    (tmp_path / "a.csv").write_text("\n".join(rows))
    assert train_fusion([tmp_path / "a.csv"], tmp_path, None) == ["forest", "adaboost", "mlp"]
    scores = {
        row[0]: row[1] for row in evaluate_fusion(tmp_path / "a.csv", tmp_path, "test", tmp_path)
    }
    assert float(scores["sum"]) < 0.5 and all(
        float(scores[f"{m} (yours)"]) > 0.9 for m in ("forest", "adaboost", "mlp")
    )
    with pytest.raises(demeanor.ModelError, match="other models"):
        demeanor.analyze(SAMPLE, trained=tmp_path, fusion="forest")


def test_attention_follows_ratings_over_time(tmp_path):
    rows = ["file,speaker,time,valence,arousal"]
    for speaker in range(3):
        rows += [
            f"{SAMPLE},{speaker},{t},{0.8 if 4 < t < 10 else -0.4},{0.5 if t > 4 else -0.5}"
            for t in range(25)
        ]
    (tmp_path / "a.csv").write_text("\n".join(rows))
    assert train_fusion([tmp_path / "a.csv"], tmp_path, None) == ["attention"]
    first, second, *_ = demeanor.analyze(SAMPLE, trained=tmp_path, fusion="attention").of_person(
        "P1"
    )
    assert first.fused.valence < 0 < second.fused.valence


def test_the_notebook_runs(tmp_path):
    import nbclient
    import nbformat

    notebook = nbformat.read(Path(__file__).parents[1] / "docs" / "tour.ipynb", 4)
    notebook.cells = [
        cell for cell in notebook.cells if "colab" not in cell.metadata.get("tags", ())
    ]
    (tmp_path / "samples").mkdir()
    (tmp_path / "samples" / SAMPLE.name).write_bytes(SAMPLE.read_bytes())
    nbclient.execute(notebook, cwd=tmp_path)
    assert "accuracy" in str(notebook.cells[-1].outputs)
