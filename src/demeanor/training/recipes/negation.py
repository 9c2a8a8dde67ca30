"""Model-written templates that teach negation, which the corpora hardly show."""

from collections.abc import Iterator
from itertools import product

FEELINGS = {
    "joy": "happy glad pleased delighted excited satisfied thrilled proud cheerful",
    "sadness": "sad unhappy disappointed miserable depressed hurt lonely",
    "anger": "angry mad furious annoyed irritated",
    "fear": "afraid scared worried nervous frightened anxious terrified",
    "surprise": "surprised shocked astonished",
    "disgust": "disgusted revolted",
}
VERDICTS = {
    "joy": "good,great,wonderful,fun,nice,pleasant,a success,a pleasure,enjoyable",
    "sadness": "bad,terrible,awful,a disaster,a tragedy,a failure,painful",
    "fear": "scary,dangerous,frightening",
    "disgust": "disgusting,gross,revolting",
}
FEELERS = ("I am", "I'm", "I was", "We are", "We were", "She is", "He was", "They were")
THINGS = ("It is", "It was", "That was", "This is", "The trip was", "The whole thing was")
AFFIRMED = ("", "really", "so", "very", "truly")
DENIED = ("not", "not at all", "hardly", "never", "no longer", "not exactly", "far from")
TAILS = ("", " about it", " today", " with that", " back then")


def sentences() -> Iterator[tuple[str, dict[str, float]]]:
    """Each sentence with its emotion shares."""
    groups = [([*FEELERS], e, words.split()) for e, words in FEELINGS.items()]
    groups += [([*THINGS], e, words.split(",")) for e, words in VERDICTS.items()]
    for subjects, emotion, words in groups:
        denied = {"neutral": 0.85, "joy": 0.15}
        if emotion == "joy":
            denied = {"sadness": 0.6, "anger": 0.3, "neutral": 0.1}
        for subject, degree, word, tail in product(subjects, AFFIRMED + DENIED, words, TAILS):
            text = " ".join(f"{subject} {degree} {word}{tail}.".split())
            if degree == "not" and subject != "I am" and tail:
                text = text.replace(" not", "n't") if subject != "I'm" else text
            yield text, denied if degree in DENIED else {emotion: 1.0}
