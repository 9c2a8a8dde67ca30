"""Make synthetic.mp4: an animated portrait answers an off-screen voice. Nobody said these words.

    pip install . piper-tts scikit-image && python samples/make_sample.py

The portrait is NASA's of Eileen Collins (public domain), as scikit-image ships it. The voices are
Piper's `ljspeech` and `john`, both trained on public-domain recordings.
"""

from pathlib import Path

import cv2
import numpy as np
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig
from scipy.ndimage import gaussian_filter1d
from scipy.signal import resample_poly
from skimage.data import astronaut

from demeanor.core.packets import SAMPLE_RATE, Frame
from demeanor.face.finder import FaceFinder
from demeanor.media.writer import MovieWriter
from demeanor.models.manifest import FACE_FINDER
from demeanor.models.store import Store

RATE, SIZE = 25, (640, 360)
SCRIPT = [
    ("john", "Thanks for coming in. How did the first day of the trip go?"),
    (
        "ljspeech",
        "It was wonderful. I was so happy to see everyone again, and we laughed all evening.",
    ),
    ("john", "And what happened on the way home, after you left the station?"),
    ("ljspeech", "The storm was terrifying. I was afraid that we would never get back."),
]


def speak(name, text):
    path = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
    voice = PiperVoice.load(
        *(hf_hub_download("rhasspy/piper-voices", path + end) for end in ("", ".json"))
    )
    steady = SynthesisConfig(noise_scale=0.0, noise_w_scale=0.0)
    pause = np.zeros(voice.config.sample_rate // 4)
    parts = [np.append(chunk.audio_float_array, pause) for chunk in voice.synthesize(text, steady)]
    return (
        resample_poly(np.concatenate([*parts, pause]), SAMPLE_RATE, voice.config.sample_rate) * 0.6
    )


def animate(portrait, points, time, opening):
    """Lower the jaw by `opening` pixels, blink now and then, and sway a little."""
    x, y = np.meshgrid(*(np.arange(length, dtype=np.float32) for length in SIZE))
    left, lip, right = points[[61, 14, 291], :2]
    across = np.clip(1 - ((x - lip[0]) / (right[0] - left[0]) * 2) ** 2, 0, 1)
    corner = (left[1] + right[1]) / 2
    below = y - (corner + (lip[1] - 3 - corner) * across)
    jaw = np.exp(-(((x - lip[0]) / 55) ** 2) - (below / 90) ** 2) * (below > 0)
    drop = opening * jaw * np.maximum(across**0.5, np.clip(below / 25, 0, 1))
    shade = 1 - 0.8 * np.clip(drop - below, 0, 1) * (below > 0)
    blink = np.exp(-(((time % 3.1 - 2) / 0.07) ** 2))
    for eye in points[[159, 386], :2]:
        drop += 6 * blink * np.exp(-(((x - eye[0]) / 15) ** 2) - ((y - eye[1] - 3) / 8) ** 2)
    head = np.exp(-(((x - lip[0]) / 60) ** 2) - ((y - lip[1] + 40) / 80) ** 2)
    maps = x - 5 * np.sin(time * 1.3) * head, y - drop - 3 * np.sin(time * 0.9) * head
    pixels = cv2.remap(portrait, *(m.astype(np.float32) for m in maps), cv2.INTER_LINEAR)
    pixels = (pixels * shade[..., None]).astype(np.uint8)
    pixels[-26:] = 20
    label = "SYNTHETIC SAMPLE: an animated photo and synthesized speech"
    return cv2.putText(
        pixels, label, (10, 352), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (255,) * 3, 1, cv2.LINE_AA
    )


def main():
    turns = [speak(name, text) for name, text in SCRIPT]
    own = np.concatenate(
        [turn * (name == "ljspeech") for turn, (name, _) in zip(turns, SCRIPT, strict=True)]
    )
    step = SAMPLE_RATE // RATE
    loudness = gaussian_filter1d(own[: len(own) // step * step].reshape(-1, step).std(1), 0.6)
    openings = 15 * np.minimum(1, np.roll(loudness, -1) / np.quantile(loudness, 0.95))
    portrait = cv2.resize(astronaut()[20:245, 25:425], SIZE, interpolation=cv2.INTER_CUBIC)
    [face] = FaceFinder(Store().get(FACE_FINDER)).find(portrait)
    with MovieWriter(Path(__file__).with_name("synthetic.mp4"), SIZE, 40_000, crf=27) as writer:
        writer.sound(np.concatenate(turns))
        for number, opening in enumerate(openings):
            writer.frame(
                Frame(number / RATE, animate(portrait, face.points, number / RATE, opening))
            )


if __name__ == "__main__":
    main()
