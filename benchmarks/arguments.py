"""The command line that the benchmarks share."""

import argparse
from pathlib import Path


def run_parts(about, *parts):
    """Call the functions named on the command line, or all, with the corpora and the split."""
    by_name = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=about.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="holds a folder per corpus")
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(by_name)}; default: all")
    parser.add_argument("--split", choices=["test", "dev"], default="test", help="tune on dev only")
    args = parser.parse_args()
    for name in args.parts or by_name:
        by_name[name](args.data, args.split)
