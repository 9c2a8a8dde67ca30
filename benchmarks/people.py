"""Who is who and who is speaking, through the whole pipeline, on people not trained on.

python benchmarks/people.py --data CORPORA [voices] [sides] [cuts]
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import scenes
from arguments import run_parts
from scipy.optimize import linear_sum_assignment

import demeanor

ANALYZER = demeanor.Analyzer()


def analyze(*scene):
    with TemporaryDirectory() as scratch:
        return ANALYZER.analyze(scenes.write(Path(scratch, "scene.mp4"), *scene))


def shared_time(result, turns):
    """Seconds of speech, by who really speaks and whom the result gives it to."""
    ids = [person.id for person in result.people]
    seconds = np.zeros((max(turn.person for turn in turns) + 1, len(ids)))
    for segment in (s for s in result.segments if s.spoken):
        for turn in turns:
            seconds[turn.person, ids.index(segment.person)] += turn.span.overlap(segment.span)
    return seconds


def pick(people, count, rng):
    return [people[at] for at in rng.permutation(len(people))[:count]]


def voices(data, split):
    rng = np.random.default_rng(0)
    for corpus in "librispeech", "crema-d", "ravdess":
        speakers, wrong, total, right = scenes.voices(data, corpus, split), 0, 0, []
        for count in (2, 3, 4) * 5:
            sound, turns = scenes.conversation(pick(speakers, count, rng), rng)
            result = analyze(sound)
            seconds = shared_time(result, turns)
            total += seconds.sum()
            wrong += seconds.sum() - seconds[linear_sum_assignment(-seconds)].sum()
            right.append(len(result.people) == min(count, len(speakers)))
        alone = [
            len(analyze(scenes.conversation([s], rng, 30)[0]).people) == 1 for s in speakers[:8]
        ]
        print(
            f"{corpus}: confusion {wrong / total:.1%}, right count {sum(right)}/{len(right)}, "
            f"one speaker kept whole {sum(alone)}/{len(alone)}"
        )


def sides(data, split):
    rng = np.random.default_rng(0)
    for chatter in False, True:
        right = total = 0
        for _ in range(6):
            cast = pick(scenes.actors(data, split), 2, rng)
            pictures, sound, turns = scenes.staged(cast, rng, 8, together=True, chatter=chatter)
            result = analyze(sound, pictures)
            seconds = shared_time(result, turns)
            total += seconds.sum()
            for at, person in enumerate(result.people):
                if len(faces := result.faces.of_person(person.id)):
                    right += seconds[int(np.median(faces["x"]) > scenes.PANEL[0]), at]
        listener = "mouths words too" if chatter else "moves naturally"
        print(f"the listener {listener}: {right / total:.1%} of speech on the right face")


def cuts(data, split):
    rng = np.random.default_rng(0)
    right = []
    for count in (2, 3, 4) * 5:
        cast = pick(scenes.actors(data, split), count, rng)
        pictures, sound, _ = scenes.staged(cast, rng, 2 * len(cast), together=False)
        right.append(len(analyze(sound, pictures).people) == len(cast))
    print(f"cuts: the right number of people in {sum(right)}/{len(right)}")


if __name__ == "__main__":
    run_parts(__doc__, voices, sides, cuts)
