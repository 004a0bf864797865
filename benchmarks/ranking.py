"""The rankings against their baselines, with each repository left out of its own fit.

python -m benchmarks.ranking FOLDER            prints the figures
python -m benchmarks.ranking FOLDER --refit    first fits to all, and writes models/ranking.json
"""

import argparse
from pathlib import Path

import msgspec

from benchmarks.corpus import clones
from benchmarks.ranking_files import print_files
from benchmarks.ranking_functions import print_functions
from benchmarks.snapshots import corpus_years, fit_weights, held_out
from defectscan.ranking.weights import WEIGHTS_FILE

MODELS = Path(__file__).parent.parent / "models"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="the clones that benchmarks.corpus made")
    parser.add_argument("--refit", action="store_true")
    arguments = parser.parse_args()
    corpus = clones(arguments.folder)
    years = corpus_years(corpus)
    if arguments.refit:
        fitted = msgspec.json.encode(fit_weights(years, corpus))
        (MODELS / WEIGHTS_FILE).write_bytes(msgspec.json.format(fitted) + b"\n")
    trials = list(held_out(years, corpus))
    print_functions(trials)
    print_files(trials)


if __name__ == "__main__":
    main()
