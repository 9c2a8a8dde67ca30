"""A person's vocal range, from the pitch of their segments."""

from collections.abc import Sequence

import numpy as np

from demeanor.core.result import Segment, VocalRange

MALE, FEMALE = 150.0, 180.0  # hertz: the upper and the lower end of what is typical at rest
RAISED = 0.55  # octaves by which pitch is higher at an arousal of 1
LEAST = 0.5  # seconds of voiced sound


def vocal_range(segments: Sequence[Segment]) -> VocalRange | None:
    rows = [
        (a.pitch_low, a.pitch, a.pitch_high, max(s.voice.arousal, 0), a.voicing * s.span.duration)
        for s in segments
        if (a := s.acoustics) and a.pitch and s.voice and not s.overlap
    ]
    if sum(row[-1] for row in rows) < LEAST:
        return None
    low, middle, high, arousal, seconds = np.array(rows).T

    def quantile(values: np.ndarray, share: float) -> float:
        return float(np.quantile(values, share, weights=seconds, method="inverted_cdf"))

    at_rest = quantile(middle / 2 ** (RAISED * arousal), 0.5)
    return VocalRange(
        pitch=quantile(middle, 0.5),
        span=12 * np.log2(quantile(high, 0.7) / quantile(low, 0.3)),
        typical_of="male" if at_rest < MALE else "female" if at_rest > FEMALE else "between",
    )
