"""Profiles, and raters' answers."""

import krippendorff
import numpy as np
import pytest
from making import ANSWER, SAMPLE, command, table
from pympi import Eaf

import demeanor
from demeanor import Example
from demeanor.raters.panel import Panel


def test_a_neutral_stretch_moves_the_baseline_and_the_originals_stay(analyzer, sample, tmp_path):
    demeanor.adapt([Example(sample, "neutral", 0, 9)]).save(tmp_path / "p.json")
    analyzer.analyze(SAMPLE, profile=tmp_path / "p.json", out=tmp_path / "out")
    adapted = demeanor.load(tmp_path / "out")
    (before, _), (after, other) = sample.people, adapted.people
    assert (
        after.summary.face.probabilities["neutral"] > before.summary.face.probabilities["neutral"]
    )
    assert after.unadapted.face.probabilities == pytest.approx(
        before.summary.face.probabilities, abs=1e-3
    )
    assert adapted.faces["AU12_r"].mean() < 0.5 < sample.faces["AU12_r"].mean()
    assert other == sample.people[1]


def test_a_table_and_an_elan_tier_teach_the_same(sample, sample_folder, tmp_path):
    (tmp_path / "l.csv").write_text("start;end;label\n0:04;0:09;Sad\n")
    document = Eaf()
    document.add_annotation("default", 4000, 9000, "sadness")
    document.to_file(str(tmp_path / "l.eaf"))
    for kind in "csv", "eaf":
        assert (
            command(
                "adapt", sample_folder, "--labels", f"l.{kind}", "-o", kind, cwd=tmp_path
            ).returncode
            == 0
        )
    profile = demeanor.Profile.load(tmp_path / "csv")
    assert profile == demeanor.Profile.load(tmp_path / "eaf")
    after = demeanor.with_profile(sample, profile).people[0]
    assert (
        after.summary.fused.probabilities["sadness"]
        > 2 * after.unadapted.fused.probabilities["sadness"]
    )
    assert (
        "exists"
        in command("adapt", sample_folder, "--neutral", "0-3", "-o", "csv", cwd=tmp_path).stderr
    )


def test_a_named_expression_becomes_a_class(sample):
    profile = demeanor.adapt([Example(sample, "grin", 0, 3), Example(sample, "Grin", *ANSWER)])
    assert "grin" in {s.expression for s in demeanor.with_profile(sample, profile).of_person("P1")}
    with pytest.raises(demeanor.DemeanorError, match="needs two moments"):
        demeanor.adapt([Example(sample, "hapy", 0, 3)])


def crowd(path, column, answer):
    rows = [
        f"i{item},r{rater},{answer(item, rater)}"
        for item in range(120)
        for rater in range(6)
        if (item + rater) % 6
    ]
    path.write_text("\n".join([f"item,rater,{column}", *rows]))
    return path


def test_careless_raters_count_for_less_and_are_asked_less(tmp_path):
    rng, labels = np.random.default_rng(0), ["joy", "anger", "fear"]
    path = crowd(
        tmp_path / "a.csv",
        "label",
        lambda i, r: labels[
            i // 6 % 3 if rng.random() < (0.9 if r < 3 else 0) else rng.integers(3)
        ],
    )
    assert command("raters", path, "-o", tmp_path).returncode == 0
    found = table(tmp_path / "consensus.csv")
    assert np.mean([row["label"] == labels[int(row["item"][1:]) // 6 % 3] for row in found]) > 0.9
    assert {row["rater"] for row in table(tmp_path / "raters.csv")[:3]} == {"r0", "r1", "r2"}
    with path.open("a") as file:
        file.writelines(f"\nnew{number},r5," for number in range(20))
    asked = [rater for item, rater in Panel(path).asks() if item.startswith("new")]
    assert len(asked) == 20 and set(asked) <= {"r0", "r1", "r2"}


def test_a_raters_bias_is_taken_out_and_alpha_is_krippendorffs(tmp_path):
    rng, grid = np.random.default_rng(0), np.full((6, 120), np.nan)

    def answer(item, rater):
        grid[rater, item] = item % 7 + (rater - 2.5) + round(rng.normal(0, 0.2), 1)
        return grid[rater, item]

    panel, truth = Panel(crowd(tmp_path / "a.csv", "rating", answer)), np.arange(120) % 7
    found = np.array([row[1] for row in panel.consensus(tmp_path)[1]])
    assert np.abs(found - truth).mean() < np.abs(np.nanmean(grid, 0) - truth).mean() / 2
    assert panel.alpha == pytest.approx(krippendorff.alpha(grid, level_of_measurement="interval"))


def test_a_profile_for_other_models_is_applied_with_a_note(sample):
    profile = demeanor.adapt([Example(sample, "neutral", 0, 9)])
    assert demeanor.with_profile(sample, profile).notes == []
    adapted = demeanor.with_profile(sample, profile.changed(versions={"face": "older"}))
    assert adapted.people[0].unadapted and "other models" in adapted.notes[0]
