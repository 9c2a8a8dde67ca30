"""Each format, read back by a library that did not write it."""

import shutil
from xml.etree import ElementTree

import pandas as pd
import pytest
import srt
import webvtt
from making import HOSTILE, command, speech, table
from praatio import textgrid

import demeanor

NAME = '=A "B" <i>&'


@pytest.fixture(scope="module")
def exported(sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports") / "a"
    demeanor.save(demeanor.rename(sample, "P1", NAME), folder)
    assert command("export", folder).returncode == 0
    return folder / "export"


def test_parquet_and_frames_hold_the_tables(exported, sample):
    faces = pd.read_parquet(exported / "a.faces.parquet")
    pd.testing.assert_frame_equal(faces, demeanor.tables(sample)["faces"])
    assert NAME in list(pd.read_parquet(exported / "a.segments.parquet")["name"])


def test_a_workbook_has_a_sheet_per_table_and_no_formula(exported, sample):
    sheets = pd.read_excel(exported / "a.xlsx", sheet_name=None)
    assert list(sheets["segments"]["start"]) == [s.start for s in sample.segments]
    assert sheets["summary"]["name"][0] == f"'{NAME}" and len(sheets["faces"]) == len(sample.faces)


def test_elan(exported, sample):
    document = ElementTree.parse(exported / "a.eaf")
    times = {s.get("TIME_SLOT_ID"): int(s.get("TIME_VALUE")) for s in document.iter("TIME_SLOT")}
    [tier] = (t for t in document.iter("TIER") if t.get("TIER_ID") == f"P1 {NAME} text")
    found = [
        (times[a.get("TIME_SLOT_REF1")] / 1000, a[0].text)
        for a in tier.iter("ALIGNABLE_ANNOTATION")
    ]
    assert found == [(s.start, s.text) for s in speech(sample, "P1")]


def test_praat(exported, sample):
    tier = textgrid.openTextgrid(str(exported / "a.TextGrid"), False).getTier("P2 text")
    assert [tuple(entry) for entry in tier.entries] == [
        (s.start, s.end, s.text) for s in speech(sample, "P2")
    ]


def test_subtitles(exported, sample):
    cues, captions = (
        list(srt.parse((exported / "a.srt").read_text("utf-8"))),
        webvtt.read(exported / "a.vtt"),
    )
    assert [cue.start.total_seconds() for cue in cues] == [s.start for s in sample.segments]
    assert all(
        cue.content.endswith(caption.text[-6:]) for cue, caption in zip(cues, captions, strict=True)
    )
    assert "<" not in "".join(cue.content for cue in cues)


def test_emotionml_declares_every_name_that_it_uses(exported, sample):
    root = ElementTree.parse(exported / "a.emotionml").getroot()
    assert root.tag == "{http://www.w3.org/2009/10/emotionml}emotionml"
    for kind in "category", "dimension":
        vocabulary = root.find(f"{{*}}vocabulary[@id='{root.get(f'{kind}-set')[1:]}']")
        assert {e.get("name") for e in root.findall(f"*/{{*}}{kind}")} <= {
            i.get("name") for i in vocabulary
        }
    values = [
        2 * float(e.get("value")) - 1 for e in root.findall("*/{*}dimension[@name='valence']")
    ]
    assert values == pytest.approx([s.fused.valence for s in sample.segments], abs=1e-3)


def test_openface_and_acoustics(exported, sample):
    faces = pd.read_csv(exported / "a.openface.csv")
    assert list(faces)[:5] == ["frame", "face_id", "timestamp", "confidence", "success"]
    assert list(faces["AU12_r"]) == list(sample.faces["AU12_r"])
    assert all(60 < float(row["pitch"]) < 400 for row in table(exported / "a.acoustics.csv"))


def test_an_edited_export_is_not_replaced_unasked(exported, tmp_path):
    folder = shutil.copytree(exported.parent, tmp_path / "a")
    (edited := folder / "export" / "a.eaf").write_text("edited")
    assert (
        command("export", folder, "-f", "elan").returncode == 1 and edited.read_text() == "edited"
    )
    assert command("export", folder, "-f", "elan", "--force").returncode == 0


def test_text_exports_what_needs_no_times(analyzer, tmp_path):
    result = analyzer.analyze_text(HOSTILE)
    demeanor.save(result, tmp_path / "a")
    assert command("export", tmp_path / "a").returncode == 0
    assert "has no times" in command("export", tmp_path / "a", "-f", "srt").stderr
    assert "<img" not in result._repr_html_() and "&lt;img" in result._repr_html_()
