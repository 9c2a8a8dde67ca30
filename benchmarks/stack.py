"""The tools that users join by hand, timed with their models loaded. speed.py calls this.

It needs an environment of its own, with `fer`, `faster-whisper`, `transformers` and, for `fer`,
`setuptools<80`. The general wav2vec2-base and roberta-base stand in for their tunings on emotion,
which cost the same.
"""

import sys
import time

import av
import numpy as np
import torch
from faster_whisper import WhisperModel
from fer.fer import FER
from transformers import AutoModel, AutoTokenizer

recording, whisper_folder = sys.argv[1:]
faces = FER()
whisper = WhisperModel(whisper_folder, compute_type="int8", cpu_threads=2)
tone = AutoModel.from_pretrained("facebook/wav2vec2-base-960h")
words = AutoModel.from_pretrained("FacebookAI/roberta-base")
tokens = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")

start = time.perf_counter()
with av.open(recording) as container:
    for number, frame in enumerate(container.decode(video=0)):
        if number % 6 == 0:
            faces.detect_emotions(frame.to_ndarray(format="bgr24"))
with av.open(recording) as container:
    resampler = av.AudioResampler("flt", "mono", 16_000)
    parts = (part for frame in container.decode(audio=0) for part in resampler.resample(frame))
    sound = np.concatenate([part.to_ndarray()[0] for part in parts])
with torch.inference_mode():
    for segment in whisper.transcribe(sound, vad_filter=True)[0]:
        tone(torch.tensor(sound[None, int(segment.start * 16_000) : int(segment.end * 16_000)]))
        words(**tokens(segment.text, return_tensors="pt"))
print(time.perf_counter() - start)
