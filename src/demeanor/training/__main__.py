"""Rebuild a shipped model: `python -m demeanor.training MODEL --data CORPORA --work DIR`."""

import argparse
import importlib
import logging
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "model",
    choices=[
        "face",
        "identity",
        "shape",
        "voice",
        "speaker",
        "words",
        "fusion",
        "stress",
        "pictures",
    ],
)
parser.add_argument("--data", type=Path, required=True, help="a folder with one folder per corpus")
parser.add_argument("--work", type=Path, required=True, help="for caches and checkpoints")
parser.add_argument("--out", type=Path, help="for the finished model (default: --work)")
args = parser.parse_args()
logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
logging.getLogger("demeanor").setLevel(logging.INFO)
args.work.mkdir(parents=True, exist_ok=True)
recipe = importlib.import_module(f"demeanor.training.recipes.{args.model}")
recipe.train(args.data, args.work, args.out or args.work)
