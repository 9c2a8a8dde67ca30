"""What `demeanor evaluate` and `demeanor train` do, from corpus folders to written files."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from demeanor.core.errors import DemeanorError, InputError
from demeanor.core.labels import Channel
from demeanor.core.options import Options
from demeanor.core.progress import Progress, silent
from demeanor.models.store import Store
from demeanor.pipeline.toolkit import Toolkit
from demeanor.report.tables import write_csv
from demeanor.training import audit
from demeanor.training.charts import draw_confusion
from demeanor.training.corpora.formats import Corpus, read_corpus
from demeanor.training.evaluation import classes_of, evaluate, scored
from demeanor.training.inputs import DEGRADATIONS
from demeanor.training.scoring import Prediction, Scorer


@dataclass(frozen=True)
class Job:
    channel: Channel
    out: Path
    format: str | None = None
    clean: bool = False  # whether to leave out what the audit finds
    store: Store = field(default_factory=Store)
    progress: Progress = silent

    def _predict(self, corpus: Corpus, trained: Path | None, **how: Any) -> list[Prediction | None]:
        toolkit = Toolkit(Options(), self.store, [trained] if trained else [])
        if trained and self.channel not in toolkit.trained:
            raise InputError(trained, f"holds no {self.channel} model")
        scorer = Scorer(toolkit, self.channel, corpus.name, classes_of(corpus.items), **how)
        predictions = []
        with threadpool_limits(1, "blas"):
            for at, item in enumerate(corpus.items):
                self.progress(f"Reading {corpus.name}", at, len(corpus.items))
                predictions.append(scorer(item.content))
        return predictions

    def _write_findings(self, name: str, corpus: Corpus, findings: Sequence[audit.Finding]) -> None:
        self.out.mkdir(parents=True, exist_ok=True)
        items = corpus.items
        rows = (
            [
                audit.name(items, f.at),
                (items[f.at].labels and items[f.at].label) or None,
                f.problem,
                f.detail,
            ]
            for f in findings
        )
        write_csv(self.out / f"{name}-audit.csv", ["item", "label", "problem", "detail"], rows)

    def evaluate(
        self, path: Path, *, trained: Path | None = None, split: str = "test",
        training_priors: bool = False, degradation: str | None = None,
    ) -> dict[str, Any]:  # fmt: skip
        """Score a model, and write the scores, their confusion matrix and the audit."""
        if degradation and (self.channel != "voice" or degradation not in DEGRADATIONS):
            raise DemeanorError(f"--degrade is for voice, and one of {', '.join(DEGRADATIONS)}")
        whole = read_corpus(path, self.channel, self.format)
        corpus = Corpus(
            whole.name, scored([i for i in whole.items if split in ("all", i.split)], whole.name)
        )
        if not corpus.items:
            raise InputError(path, f"has no {split} items: choose another --split")
        predictions = self._predict(
            corpus, trained, training_priors=training_priors, degradation=degradation
        )
        duplicates = list(audit.duplicates(corpus.items))
        doubted = list(audit.mislabelled(corpus.items, predictions))
        # Leaving out what the model itself disputes would flatter it, so only duplicates go.
        gone = {finding.at for finding in duplicates if self.clean}
        kept = [at for at in range(len(corpus.items)) if at not in gone]
        report = evaluate(
            [corpus.items[at] for at in kept], [predictions[at] for at in kept], corpus.name
        )
        report |= {
            "split": split,
            "model": str(trained or "shipped"),
            "training_priors": training_priors,
            "degradation": degradation,
            "duplicates": len(duplicates),
            "likely_mislabelled": len(doubted),
        }
        name = "-".join(filter(None, (self.channel, corpus.name, split, degradation)))
        self._write_findings(name, corpus, duplicates + doubted)
        (self.out / f"{name}.json").write_text(json.dumps(report, indent=1), encoding="utf-8")
        if "confusion" in report:
            draw_confusion(
                self.out / f"{name}-confusion.png", name, report["classes"], report["confusion"]
            )
        return report

    def train(
        self, paths: Sequence[Path], *, recipe: str = "backbone", epochs: int | None = None
    ) -> int:
        """Train on the corpora together. Returns how many items the audit found fault with."""
        from demeanor.training.trainer import train

        corpus = Corpus(
            "the corpora",
            [i for path in paths for i in read_corpus(path, self.channel, self.format).items],
        )
        findings = list(audit.duplicates(corpus.items))
        if self.clean:
            learned = [at for at, item in enumerate(corpus.items) if item.split == "train"]
            some = Corpus(corpus.name, [corpus.items[at] for at in learned])
            doubted = audit.mislabelled(some.items, self._predict(some, None))
            findings += [audit.Finding(learned[f.at], f.problem, f.detail) for f in doubted]
        # A copy of a test or dev item never trains, asked or not.
        gone = {f.at for f in findings if self.clean or f.problem != "duplicate"}
        items = [item for at, item in enumerate(corpus.items) if at not in gone]
        toolkit = Toolkit(Options(), self.store)
        with threadpool_limits(1, "blas"):
            train(
                self.channel,
                items,
                self.out,
                toolkit,
                recipe_name=recipe,
                epochs=epochs,
                progress=self.progress,
            )
        self._write_findings(self.channel, corpus, findings)
        return len(findings)
