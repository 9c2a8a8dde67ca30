"""Text as the words model sees it, in the product and in training."""

import re
from itertools import pairwise
from pathlib import Path

from tokenizers import Tokenizer

MAX_TOKENS = 96  # per pass of the model, with the two markers
_ADDRESSES = re.compile(r"https?://\S+|(?<!\w)@\w+")
_APOSTROPHES = str.maketrans("\u2018\u2019\x92", "'''")


class Tokens:
    def __init__(self, path: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(path))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()

    def __call__(self, text: str) -> list[list[int]]:
        """Token ids, in as many equal passes as the text needs."""
        plain = _ADDRESSES.sub(" ", text).translate(_APOSTROPHES)
        first, *ids, last = self._tokenizer.encode(plain).ids
        passes = max(1, -(-len(ids) // (MAX_TOKENS - 2)))
        cuts = [len(ids) * part // passes for part in range(passes + 1)]
        return [[first, *ids[a:b], last] for a, b in pairwise(cuts)]
