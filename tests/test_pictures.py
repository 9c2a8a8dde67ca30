"""Rating and suggesting pictures, made from the sample."""

import numpy as np
import pytest
from making import command, frames, table
from PIL import Image, ImageDraw


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("pictures"), np.random.default_rng(0)
    portrait = Image.fromarray(frames()[0])
    portrait.save(folder / "portrait.png")
    portrait.resize((500, 280)).save(folder / "copy.JPG")
    portrait.crop((250, 60, 390, 220)).save(folder / "face & <b>.png")
    for name in "stripes", "more stripes":
        draw = ImageDraw.Draw(picture := Image.new("RGB", (300, 300), "white"))
        for x in rng.integers(0, 300, 12):
            draw.line((x, 0, x, 300), "black", 8)
        picture.save(folder / f"{name}.png")
    return folder


def test_each_picture_is_rated_and_a_bad_one_costs_only_itself(folder, tmp_path):
    (bad := folder / "bad.png").write_text("no")
    done = command("pictures", "rate", folder, "--ask", 2, "-o", tmp_path)
    bad.unlink()
    rows = {row["picture"]: row for row in table(tmp_path / "ratings.csv")}
    assert done.returncode == 1 and "bad.png" in done.stderr and len(rows) == 5
    assert float(rows["portrait.png"]["valence"]) == pytest.approx(
        float(rows["copy.JPG"]["valence"]), abs=0.1
    )
    assert float(rows["portrait.png"]["arousal"]) > float(rows["stripes.png"]["arousal"])
    assert not (rows["portrait.png"]["rate_next"] and rows["copy.JPG"]["rate_next"])


def test_suggestions_avoid_copies_and_what_upset(folder, tmp_path):
    command(
        "pictures",
        "suggest",
        ".",
        "--like",
        "portrait.png",
        "--dislike",
        "stripes.png",
        "-o",
        tmp_path,
        cwd=folder,
    )
    assert [row["picture"] for row in table(tmp_path / "suggestions.csv")] == ["face & <b>.png"]
    page = (tmp_path / "suggestions.html").read_text("utf-8")
    assert "face &amp; &lt;b&gt;.png" in page and "content 60%" in page


def test_a_smile_during_a_picture_makes_it_an_example(folder, sample_folder, tmp_path):
    (tmp_path / "e.csv").write_text("start,end,picture\n4,9,Portrait\n")
    command(
        "pictures",
        "suggest",
        folder,
        "--result",
        sample_folder,
        "--events",
        "e.csv",
        "-o",
        ".",
        cwd=tmp_path,
    )
    best = table(tmp_path / "suggestions.csv")[0]
    assert (best["picture"], best["because"]) == ("face & <b>.png", "portrait.png")
