import numpy as np
import pytest

from demeanor.face.actions import intensities, resting
from demeanor.face.cues import find_cues
from demeanor.face.shape import RIGID, UNITS, Shape, align

TIMES = np.arange(0, 6, 0.1)
DURING = (TIMES >= 2) & (TIMES < 4)
WAG = 6 * np.sin(2 * np.pi * 2 * TIMES) * DURING


def cues(pitch=0, yaw=0, roll=0, anger=0.0, speaking=False, times=TIMES, **units):
    zero = np.zeros(len(times))
    pose = np.radians(np.column_stack([zero + pitch, zero + yaw, zero + roll]))
    units = {name: zero + units.get(name, 0) for name in UNITS}
    return list(find_cues(times, pose, units, zero + anger, zero + speaking > 0))


@pytest.mark.parametrize(
    ("cue", "signals"),
    [
        ("agreeing", {"pitch": WAG}),
        ("disagreeing", {"yaw": WAG}),
        ("angry", {"AU04": 2 * DURING, "anger": 0.9}),  # over concentrating, by priority
        ("concentrating", {"AU04": 2 * DURING}),
        ("interested", {"AU01": 2 * DURING, "AU02": 2 * DURING}),
        ("unsure", {"AU01": 2 * DURING, "roll": 12}),
        ("thinking", {"yaw": 25 * DURING}),
    ],
)
def test_each_rule(cue, signals):
    [(found, span)] = cues(**signals)
    assert (
        found == cue
        and span.start == pytest.approx(2, abs=0.4)
        and span.end == pytest.approx(4, abs=0.4)
    )


@pytest.mark.parametrize(
    "signals",
    [
        {"pitch": np.random.default_rng(0).normal(0, 0.7, len(TIMES))},
        {"pitch": 8 * np.sin(TIMES * 2)},
        {"pitch": -10.0 * DURING},
        {"yaw": 25 * DURING, "speaking": True},
    ],
    ids=["jitter", "slow sway", "one look up", "looking away while speaking"],
)
def test_ordinary_movement_is_no_cue(signals):
    assert cues(**signals) == []


def test_a_blink_is_quick_and_closed_eyes_are_not_one():
    times = np.arange(0, 6, 1 / 30)
    [(cue, span)] = cues(
        times=times,
        AU45=3.0 * (abs(times - 1) < 0.08) + 3.0 * (times > 3).cumsum().clip(0, 30) / 30,
    )
    assert cue == "blink" and span.middle == pytest.approx(1, abs=0.1)


def test_units_are_measured_from_the_persons_own_rest():
    brow = UNITS.index("AU01")
    measures = np.zeros((100, len(UNITS)))
    measures[:, brow] = [2] * 80 + [4] * 20  # high brows by nature, then raised
    raised = intensities(measures, resting(measures, np.array([0.9] * 80 + [0.1] * 20)), 10)["AU01"]
    assert raised[0] == 0 and raised[-1] == pytest.approx(2, abs=0.3)


def test_pose_is_recovered_and_taken_out():
    from scipy.spatial.transform import Rotation

    template, points = Shape.load().template, np.random.default_rng(0).normal(size=(468, 3))
    points[RIGID] = template
    turned = Rotation.from_euler("XYZ", (0.2, -0.5, 0.1)).apply(points) * 80 + 300
    aligned, pose = align(turned, template)
    assert pose == pytest.approx((0.2, -0.5, 0.1), abs=1e-3) and aligned == pytest.approx(
        points, abs=1e-3
    )
