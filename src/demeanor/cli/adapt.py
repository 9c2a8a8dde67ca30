"""`demeanor adapt`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from demeanor.cli import options
from demeanor.cli.terminal import pair, plain, progress_bar
from demeanor.core.errors import DemeanorError


def adapt(
    inputs: Annotated[
        list[Path],
        typer.Argument(metavar="INPUT...", help="Results' folders, or recordings to analyze now."),
    ],
    out: Annotated[Path, Option("--out", "-o", metavar="FILE", help="The profile.")] = Path(
        "profile.json"
    ),
    neutral: Annotated[
        list[str] | None,
        Option(metavar="START-END", help="A stretch known to be neutral, or `all`. Repeatable."),
    ] = None,
    labels: Annotated[
        Path | None, Option(metavar="FILE", help="A table (file, start, end, label) or ELAN file.")
    ] = None,
    tier: Annotated[str | None, Option(metavar="NAME", help="The ELAN tier of labels.")] = None,
    name: Annotated[
        list[str] | None, Option(metavar="U1=NAME", help="Make a recurring expression a class.")
    ] = None,
    subject: options.Subject = None,
    setting: Annotated[
        bool, Option("--setting", help="Fit a setting, which applies to everyone in it.")
    ] = False,
    force: Annotated[bool, Option("--force", help="Replace a profile that exists.")] = False,
    models: options.ModelsFolder = None,
) -> None:
    """Fit a profile to a person or a setting, for `analyze --profile`."""
    from demeanor.api import Analyzer, load
    from demeanor.core.span import read_span
    from demeanor.pipeline.subject import Roll
    from demeanor.report.folder import RESULT, results_in
    from demeanor.study import adapting, moments
    from demeanor.study.inputs import find_inputs

    if out.exists() and not force:
        raise DemeanorError(f"{out} exists: choose another --out, or replace it with --force")
    results, examples = [], []
    with progress_bar() as progress:
        analyzer = Analyzer(models=models, progress=progress)
        for path in inputs:
            stored = results_in(path) if path.is_dir() or path.name == RESULT else []
            for folder in (stored := [f for f in stored if (f / RESULT).exists()]):
                results.append(load(folder))
                own = moments.corrections(folder, results[-1])
                who = own and not setting and Roll.of(results[-1]).find(subject)
                examples += [example for example in own if setting or example.who == who]
            results += [] if stored else [analyzer.analyze(f) for f in find_inputs([path])]
    elan = labels is not None and labels.suffix.lower() == ".eaf"
    if len(results) > 1 and (elan or name or set(neutral or ()) - {"all"}):
        raise DemeanorError("with several inputs, give the moments as a table with --labels")
    for text in neutral or ():
        start, end = (0.0, None) if text == "all" else ((s := read_span(text)).start, s.end)
        examples += [adapting.Example(r, "neutral", start, end, subject) for r in results]
    if labels and elan:
        examples += moments.from_elan(labels, tier, results[0], subject)
    elif labels:
        examples += moments.from_table(labels, results, subject)
    for text in name or ():
        if not (found := moments.recurring(results[0], *pair(text, "=", "U1=NAME"), subject)):
            raise DemeanorError(f"{text}: this person has no such recurring expression")
        examples += found
    profile = adapting.adapt(examples, "setting" if setting else "person")
    profile.save(out)
    fitted = [*profile.channels, *["action units"] * bool(profile.rest), *profile.classes]
    print(plain(f"{out}: {', '.join(fitted) or 'nothing'} fitted to {len(examples)} moment(s)."))
