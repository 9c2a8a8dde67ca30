"""Telling speakers apart by their voices."""

import numpy as np

from demeanor.core.arrays import Array, unit
from demeanor.core.observations import VOICE_STEP, VOICEPRINT

CHUNK = 15  # steps that are clustered as one
MOST_CHUNKS = 1500  # clustered at once; of a longer recording, an even sample
CLOSE = 0.7  # the likeness from which chunks start out in one group
APART = 0.24  # the squared distance from which two well-heard groups are two speakers
NOISY = 10.0  # seconds, of each minute, with which a voice strays by that much
LIKELY = 0.3  # the likeness from which a single sentence belongs to a known voice
LEAST = 1.5  # seconds; a group with less speech is no speaker
SWITCH = 2.2  # the cost of a change of speaker inside a phrase, in summed likeness
SWITCH_AT_PAUSE = 0.35


def chunks(times: Array) -> list[Array]:
    """The steps' numbers, in runs of about `CHUNK` that cross no pause."""
    phrases = np.split(np.arange(len(times)), np.flatnonzero(_pauses(times)))
    return [
        part
        for run in phrases
        if len(run)
        for part in np.array_split(run, max(1, round(len(run) / CHUNK)))
    ]


def _pauses(times: Array) -> Array:
    """Whether each step starts a phrase."""
    return np.abs(np.diff(times, prepend=-np.inf) - VOICE_STEP) > 1e-6


def best_path(scores: Array, times: Array, switch: float = SWITCH) -> Array:
    """The most likely speaker at each step, given (steps, speakers) scores and a cost to change."""
    if scores.shape[1] == 1:
        return np.zeros(len(scores), int)
    costs = np.where(_pauses(times), SWITCH_AT_PAUSE * switch / SWITCH, switch).tolist()
    totals = np.zeros(scores.shape)
    total = totals[0]
    for step, cost in enumerate(costs):
        total = totals[step] = np.maximum(total, total.max() - cost) + scores[step]
    path = np.zeros(len(scores), int)
    who = int(total.argmax())
    for step in range(len(scores) - 1, 0, -1):
        path[step] = who
        if totals[step - 1, who] < totals[step - 1].max() - costs[step]:
            who = int(totals[step - 1].argmax())
    path[0] = who
    return path


def centres(prints: Array, labels: Array) -> Array:
    """Each label's mean voiceprint, in the order of the labels that occur."""
    return unit(np.array([prints[labels == label].sum(0) for label in np.unique(labels)]))


def likeness(prints: Array, voices: Array) -> Array:
    """(steps, voices), scaled so that its mean over some steps is about their cosine."""
    return prints @ voices.T / np.linalg.norm(prints, axis=1).mean() * 1.6


def _first_groups(prints: Array, times: Array, speakers: int | None) -> Array:
    """Generously many voices to start from."""
    from scipy.cluster.hierarchy import fcluster, linkage

    parts = chunks(times)
    parts = [part for part in parts if len(part) >= CHUNK // 2] or parts
    parts = parts[:: len(parts) // MOST_CHUNKS + 1]
    means = unit(np.array([prints[part].sum(0) for part in parts]))
    if len(means) == 1:
        return means
    tree = linkage(means, "average", "cosine")
    groups = fcluster(tree, 1 - CLOSE, "distance")
    if speakers and groups.max() < 2 * speakers:
        groups = fcluster(tree, 2 * speakers, "maxclust")
    largest = np.isin(groups, np.argsort(-np.bincount(groups))[: 40 + (speakers or 0)])
    return centres(means[largest], groups[largest])


def _fewer(prints: Array, labels: Array, speakers: int | None) -> Array | None:
    """The voices with the two most alike joined or the slightest dropped; None if all are sound."""
    voices, seconds = centres(prints, labels), np.unique(labels, return_counts=True)[1] * VOICE_STEP
    if len(voices) <= (speakers or 1):
        return None
    # By distance, not angle: what one room adds to every voice then counts for nothing.
    means = np.array([prints[labels == label, -VOICEPRINT:].mean(0) for label in np.unique(labels)])
    # The less of a voice is heard, the further its mean strays from its true centre.
    # A small part of a long recording is as doubtful: it may be one voice laughing or whispering.
    doubt = NOISY / np.minimum(seconds, np.maximum(60 * seconds / seconds.sum(), 3))
    apart = np.square(means[:, None] - means).sum(2) / (1 + doubt[:, None] + doubt)
    np.fill_diagonal(apart, np.inf)
    first, second = np.unravel_index(apart.argmin(), apart.shape)
    if apart[first, second] > APART and seconds.min() < max(LEAST, 0.004 * seconds.sum()):
        return np.delete(voices, seconds.argmin(), axis=0)
    if apart[first, second] > APART and not speakers:
        return None
    voices[first] = unit(voices[first] * seconds[first] + voices[second] * seconds[second])
    return np.delete(voices, second, axis=0)


def group_voices(prints: Array, times: Array, speakers: int | None = None) -> Array:
    """The speaker of each step, numbered from 0. `speakers` is how many there are, if known."""
    voices = _first_groups(prints, times, speakers)
    labels = best_path(likeness(prints, voices), times)
    while (fewer := _fewer(prints, labels, speakers)) is not None:
        # Whole turns move together, which is much quicker than finding the turns again.
        starts = np.flatnonzero(np.diff(labels, prepend=-1))
        choice = (np.add.reduceat(prints, starts) @ fewer.T).argmax(1)
        labels = np.repeat(choice, np.diff(starts, append=len(labels)))
    labels = best_path(likeness(prints, centres(prints, labels)), times)
    return np.unique(labels, return_inverse=True)[1]
