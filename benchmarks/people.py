"""Who is who and who is speaking, through the whole pipeline, on people not trained on.

python benchmarks/people.py --data CORPORA [voices] [sides] [cuts]
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import scenes
from scipy.optimize import linear_sum_assignment

import demeanor


def shared_time(result, turns):
    """Seconds of speech, by who really speaks and whom the result gives it to."""
    ids = [person.id for person in result.people]
    seconds = np.zeros((max(turn.person for turn in turns) + 1, len(ids)))
    for segment in (s for s in result.segments if s.spoken):
        for turn in turns:
            seconds[turn.person, ids.index(segment.person)] += turn.span.overlap(segment.span)
    return seconds


def pick(people, count, rng):
    return [people[at] for at in rng.choice(len(people), count, replace=False)]


def voices(analyze, data, rng):
    for corpus in "librispeech", "crema-d", "ravdess":
        speakers, wrong, total, right = scenes.voices(data, corpus, "test"), 0, 0, []
        for count in (2, 3, 4) * 4:
            sound, turns = scenes.conversation(pick(speakers, count, rng), rng)
            result = analyze(sound)
            seconds = shared_time(result, turns)
            total += seconds.sum()
            wrong += seconds.sum() - seconds[linear_sum_assignment(-seconds)].sum()
            right.append(len(result.people) == count)
        alone = [
            len(analyze(scenes.conversation([s], rng, 30)[0]).people) == 1 for s in speakers[:8]
        ]
        print(
            f"{corpus}: confusion {wrong / total:.1%}, right count {sum(right)}/{len(right)}, "
            f"one speaker kept whole {sum(alone)}/{len(alone)}"
        )


def sides(analyze, data, rng):
    for chatter in False, True:
        right = total = 0
        for _ in range(6):
            cast = pick(scenes.actors(data, "test"), 2, rng)
            pictures, sound, turns = scenes.staged(cast, rng, 8, together=True, chatter=chatter)
            result = analyze(sound, pictures)
            seconds = shared_time(result, turns)
            total += seconds.sum()
            for at, person in enumerate(result.people):
                if len(faces := result.faces.of_person(person.id)):
                    right += seconds[int(np.median(faces["x"]) > scenes.PANEL[0]), at]
        listener = "mouths words too" if chatter else "moves naturally"
        print(f"the listener {listener}: {right / total:.1%} of speech on the right face")


def cuts(analyze, data, rng):
    right = []
    for count in (2, 3, 4) * 5:
        cast = pick(scenes.actors(data, "test"), count, rng)
        pictures, sound, _ = scenes.staged(cast, rng, 2 * count, together=False)
        right.append(len(analyze(sound, pictures).people) == count)
    print(f"cuts: the right number of people in {sum(right)}/{len(right)}")


def main():
    parts = {part.__name__: part for part in (voices, sides, cuts)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; default: all")
    parser.add_argument("--data", type=Path, required=True)
    args = parser.parse_args()
    analyzer = demeanor.Analyzer()
    with TemporaryDirectory() as scratch:

        def analyze(*scene):
            return analyzer.analyze(scenes.write(Path(scratch, "scene.mp4"), *scene))

        for name in args.parts or parts:
            parts[name](analyze, args.data, np.random.default_rng(0))


if __name__ == "__main__":
    main()
