"""Word error rate through the pipeline, on 100 utterances of LibriSpeech's test speakers.

    python benchmarks/transcription.py --data CORPORA

Text is compared in lower case without punctuation; numbers and spellings are not normalized.
"""

import random
import re

import jiwer
from arguments import run_parts

import demeanor
from demeanor.training.corpora.speech import librispeech, librispeech_text


def plain(text):
    return " ".join(re.findall(r"[\w']+", text.lower()))


def librispeech_words(data, split):
    folder = data / "librispeech"
    said, analyzer = librispeech_text(folder), demeanor.Analyzer()
    paths = random.Random(0).sample(
        [i.content for i in librispeech(folder) if i.split == split], 100
    )
    results = [analyzer.analyze(path) for path in paths]
    heard = [plain(" ".join(s.text or "" for s in result.segments)) for result in results]
    print(f"word error rate {jiwer.wer([plain(said[path.stem]) for path in paths], heard):.1%}")
    print(f"heard as one person: {sum(len(result.people) == 1 for result in results)} of 100")


if __name__ == "__main__":
    run_parts(__doc__, librispeech_words)
