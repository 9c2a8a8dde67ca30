"""Body signals, simulated with known rates."""

import shutil
from datetime import datetime, timedelta

import neurokit2 as nk
import numpy as np
import pytest
from making import SAMPLE, command, table
from pyedflib import highlevel

import demeanor
from demeanor.sensors.body import Sensors

START = 1_700_000_000


@pytest.fixture(scope="module")
def signals():
    """Four minutes of rest, then two with a faster pulse and rising skin conductance."""
    pulse = [
        nk.ppg_simulate(n, 64, rate, motion_amplitude=0, ibi_randomness=0.02, random_state=0)[
            : n * 64
        ]
        for n, rate in ((240, 62), (120, 95))
    ]
    time = np.arange(360 * 4) / 4
    skin = 2 + (time > 240) * ((time - 240) / 50 + 0.15 * np.sin(time) ** 8)
    return np.concatenate(pulse), skin


@pytest.fixture(scope="module")
def e4(signals, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sensors") / "wrist"
    folder.mkdir()
    for name, rate, values in zip(("BVP", "EDA"), (64, 4), signals, strict=True):
        np.savetxt(folder / f"{name}.csv", [START, rate, *values], "%.5f")
    return folder


def test_heart_rate_and_stress_follow_the_body(e4, tmp_path):
    done = command("sensors", e4, "--out", tmp_path)
    assert done.stderr == "" and "first three minutes" in done.stdout
    rows = table(tmp_path / "wrist" / "sensors.csv")
    assert float(rows[100]["heart_rate"]) == pytest.approx(62, abs=4)
    assert float(rows[300]["heart_rate"]) == pytest.approx(95, abs=4)
    assert float(rows[100]["stress"]) < 0.4 < 0.6 < float(rows[300]["stress"])


def test_a_zip_and_a_resaved_export_read_the_same(e4, tmp_path):
    (tmp_path / "resaved").mkdir()
    for file in e4.iterdir():
        text = "Participant 7;\r\n\r\n" + file.read_text().replace(".", ",").replace("\n", ";\r\n")
        (tmp_path / "resaved" / file.name.lower()).write_text(text, "utf-8-sig")
    shutil.make_archive(tmp_path / "a", "zip", e4.parent)
    for other in "a.zip", "resaved":
        np.testing.assert_equal(Sensors(tmp_path / other).table.columns, Sensors(e4).table.columns)


def test_a_table_with_a_gap_and_noise_is_null_there(signals, tmp_path):
    time, pulse = np.arange(200 * 64) / 64, signals[0][: 200 * 64].copy()
    pulse[time > 150] = np.random.default_rng(0).normal(size=(time > 150).sum())
    rows = [
        f"{1000 * t:.0f};{v:.4f}".replace(".", ",")
        for t, v in zip(time, pulse, strict=True)
        if not 60 < t < 90
    ]
    (tmp_path / "a.csv").write_text("\n".join(["Exported today", "Time (ms);PPG", *rows]))
    rate = Sensors(tmp_path / "a.csv").table["heart_rate"]
    assert rate[[30, 120]] == pytest.approx(62, abs=4) and np.isnan(rate[[61, 75, 170, 190]]).all()


def test_edf_gives_heart_rate_from_ecg_and_band_powers_from_eeg(tmp_path):
    time = np.arange(30 * 256) / 256
    ecg = -nk.ecg_simulate(30, sampling_rate=256, heart_rate=70, random_state=0)
    eeg = 20 * np.sin(2 * np.pi * 10 * time) + np.random.default_rng(0).normal(0, 3, len(time))
    headers = highlevel.make_signal_headers(["ECG II", "EEG Fpz-Cz"], sample_frequency=256)
    highlevel.write_edf(str(tmp_path / "a.edf"), np.array([ecg, eeg]), headers)
    found = Sensors(tmp_path / "a.edf").table
    assert found["heart_rate"][15] == pytest.approx(70, abs=3)
    assert (
        found["eeg_alpha"][15] == pytest.approx(10 * np.log10(200), abs=1)
        and found["eeg_beta"][15] < 8
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time,x\n1,2\n", "no signal named"),
        ("a,eda\n1,2\n", "no header"),
        ("time,eda\n9,1\n2,1\n", "backwards"),
        ("time,eda\n1/2/27,1\n", "is not seconds"),
    ],
)
def test_an_unusable_table_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(demeanor.InputError, match=cause):
        Sensors(tmp_path / "a.csv")


def test_sensors_join_a_recording_only_when_their_place_is_known(analyzer, e4, sample, tmp_path):
    with pytest.raises(demeanor.InputError, match="--offset"):
        analyzer.analyze(SAMPLE, sensors=e4)
    demeanor.analyze(SAMPLE, sensors=e4, offset=300, sensor_arousal=True, out=tmp_path / "a")
    result = demeanor.load(tmp_path / "a")
    assert all(s.body.heart_rate == pytest.approx(95, abs=7) for s in result.of_person("P1"))
    assert not any(s.body for s in result.of_person("P2")) and result.sensors["time"][0] == 0
    assert result.people[0].summary.fused.arousal > sample.people[0].summary.fused.arousal


def test_two_clocks_align_them_and_that_is_said(e4):
    aligned, notes = Sensors(e4).aligned(SAMPLE, START + 100, 20)
    assert aligned["time"][0] == -100 and "clocks" in notes[0]
    with pytest.raises(demeanor.InputError, match="never overlap"):
        Sensors(e4).aligned(SAMPLE, START + 3600, 20)


@pytest.mark.parametrize("form", ["%Y-%m-%d %H:%M:%S", "%d.%m.%Y %H:%M:%S", "%m/%d/%y %I:%M:%S %p"])
def test_dates_in_any_spelling_run_on_through_midnight(tmp_path, form):
    times = (datetime(2027, 1, 31, 23, 59, 30) + timedelta(seconds=n) for n in range(60))
    rows = (f"{time:{form}},{60 + n}" for n, time in enumerate(times))
    (tmp_path / "a.csv").write_text("\n".join(["time,HR", *rows]))
    assert list(Sensors(tmp_path / "a.csv").table["heart_rate"]) == list(range(60, 120))
