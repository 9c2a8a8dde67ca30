"""`demeanor evaluate` and `demeanor train`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from demeanor.cli.options import ModelsFolder
from demeanor.cli.terminal import plain, progress_bar, table
from demeanor.core.errors import needs_extra

Channel = Annotated[
    Literal["face", "voice", "words", "fusion"], typer.Argument(help="Which model.")
]
Format = Annotated[
    str | None,
    typer.Option("--format", metavar="NAME", help="Which corpus it is. Default: recognize it."),
]
_CORPUS = "A published corpus, a folder per class, or a CSV table."


def _show(report: dict[str, Any]) -> None:
    print(plain("{corpus}, {split}: {items} items, {unread} unread".format_map(report)))
    rows = [
        (
            name.replace("_", " "),
            f"{score['value']:.3f}",
            "({:.3f} to {:.3f})".format(*score["interval"]),
        )
        for name, score in report["scores"].items()
    ]
    rows += [
        (f"recall of {label}", f"{value:.3f}", "")
        for label, value in report.get("recall", {}).items()
    ]
    if sure := report.get("not_uncertain"):
        rows.append(("calibration error", f"{report['calibration_error']:.3f}", ""))
        if sure["share"]:
            rows.append(
                (
                    "accuracy when not uncertain",
                    f"{sure['accuracy']:.3f}",
                    f"({sure['share']:.0%} of items)",
                )
            )
    for name, group in report["groups"].items():
        accuracy = "" if group["accuracy"] is None else f"{group['accuracy']:.3f}"
        rows.append((name, accuracy, f"({group['items']} items, {group['read']:.1%} read)"))
    table(rows, "  ")
    print("  {duplicates} duplicate(s), {likely_mislabelled} likely mislabelled".format_map(report))


def evaluate(
    channel: Channel,
    corpus: Annotated[Path, typer.Argument(help=_CORPUS)],
    out: Annotated[
        Path, typer.Option("--out", "-o", metavar="DIR", help="Where scores and pictures go.")
    ] = Path("demeanor-evaluation"),
    trained: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Your own model. Default: the shipped one.")
    ] = None,
    split: Annotated[
        Literal["test", "dev", "train", "all"], typer.Option(help="Which part to score.")
    ] = "test",
    training_priors: Annotated[
        bool, typer.Option("--training-priors", help="Use the training set's class priors.")
    ] = False,
    degrade: Annotated[
        str | None, typer.Option(metavar="HOW", help="For voice: telephone, opus or noise.")
    ] = None,
    clean: Annotated[bool, typer.Option("--clean", help="Leave out duplicates.")] = False,
    corpus_format: Format = None,
    models: ModelsFolder = None,
) -> None:
    """Score a model on a corpus, with intervals, groups and a confusion matrix."""
    from demeanor.models.store import Store

    if channel == "fusion":
        with needs_extra("train"), progress_bar() as progress:
            from demeanor.training.fusing.jobs import evaluate_fusion

            table(evaluate_fusion(corpus, out, split, trained, models=models, progress=progress))
        return
    with needs_extra("train"), progress_bar() as progress:
        from demeanor.training.jobs import Job

        job = Job(channel, out, corpus_format, clean, Store(models, progress), progress)
        report = job.evaluate(
            corpus,
            trained=trained,
            split=split,
            training_priors=training_priors,
            degradation=degrade,
        )
    _show(report)
    print(f"  Written to {plain(out)}")


def train(
    channel: Channel,
    corpora: Annotated[list[Path], typer.Argument(metavar="CORPUS...", help=_CORPUS)],
    out: Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="The model's folder.")],
    recipe: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="backbone, the default; for face also cnn; for voice also mfcc-cnn and is09-svm. "
            "For fusion, one learned method instead of all.",
        ),
    ] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="Default: the recipe's own.")] = None,
    clean: Annotated[
        bool, typer.Option("--clean", help="Leave out duplicates and likely mislabelled items.")
    ] = False,
    corpus_format: Format = None,
    models: ModelsFolder = None,
) -> None:
    """Train a model for `analyze --trained`. Run the same command again to resume."""
    from demeanor.models.store import Store

    if channel == "fusion":
        with needs_extra("train"), progress_bar() as progress:
            from demeanor.training.fusing.jobs import train_fusion

            made = train_fusion(corpora, out, recipe, models=models, progress=progress)
        print(plain(f"{out} holds {', '.join(made)}: use one with --trained {out} --fusion NAME."))
        return
    with needs_extra("train"), progress_bar() as progress:
        from demeanor.training.jobs import Job

        job = Job(channel, out, corpus_format, clean, Store(models, progress), progress)
        findings = job.train(corpora, recipe=recipe or "backbone", epochs=epochs)
    print(
        plain(f"The model, its learning curves and an audit ({findings} finding(s)) are in {out}.")
    )
    print(plain(f"To score it: demeanor evaluate {channel} {corpora[0]} --trained {out}"))
