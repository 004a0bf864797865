"""The experiments of docs/reference/papers.md, each through the real command.

python -m benchmarks.papers NASA OUT [RUN...]

NASA holds the folders promise, mdp-cleaned and mdp-original. Each run leaves its JSON and its
picture in OUT, and prints its means, its processor time and its peak memory.
"""

import json
import os
import sys
from pathlib import Path

PROMISE = [f"promise/{name}.arff" for name in ("cm1", "pc1", "kc1", "kc2")]
CLEANED = [f"mdp-cleaned/{name}.arff" for name in ("CM1", "KC3", "MW1", "PC1")]
_PC5 = ["mdp-original/PC5.arff"]
_TRI = ["tri-ssdpm", "decision-tree", "naive-bayes", "adaboost", "s4vm-plus"]
_NPE = ["npe-svm", "svm", "lle-svm", "plain-npe-svm"]

# The files, the models, and the other options.
_RUNS = {
    "tri-paper": (PROMISE, _TRI, "--protocol paper"),
    "tri-paper-logistic": (PROMISE, _TRI[:1], "--protocol paper --classifier logistic"),
    "tri-strict": (PROMISE, _TRI, ""),
    "tri-strict-forest": (PROMISE, _TRI[:1], "--classifier forest"),
    "npe-paper": (CLEANED, _NPE, "--protocol paper --figure sets"),
    "npe-strict": (CLEANED, _NPE, "--figure sets"),
    "pc5-paper": (_PC5, _NPE, "--protocol paper --figure time"),
    "pc5-strict": (_PC5, _NPE, ""),
    "singular": (CLEANED[:1], [_NPE[0], _NPE[3]], ""),
    "dimension": (CLEANED[:3], _NPE[:2], "--protocol paper --figure dimension"),
}
_SCORES = ("accuracy", "precision", "recall", "f1", "auc")


def _few_rows(path: Path, out: Path) -> Path:
    """The first 10 defective and 20 clean rows of an MDP file, which has more features."""
    head, _, body = path.read_text().partition("@data")
    defective, clean = ([row for row in body.split() if row.endswith(end)] for end in "YN")
    few = out / f"few-{path.name}"
    few.write_text("\n".join([head, "@data", *defective[:10], *clean[:20], ""]))
    return few


def run(name: str, nasa: Path, out: Path) -> None:
    files, models, options = _RUNS[name]
    out.mkdir(parents=True, exist_ok=True)
    paths = [nasa / file for file in files]
    if name == "singular":
        paths = [_few_rows(path, out) for path in paths]
    result = out / f"{name}.json"
    command = [
        *(sys.executable, "-m", "defectscan", "evaluate"),
        *map(str, paths),
        *(f"--model={model}" for model in models),
        *options.split(),
        # In one process, the time and the memory below are those of the whole run.
        *("--jobs=1", "--format=json", f"--output={result}", f"--plot={out / name}.png"),
    ]
    _, status, usage = os.wait4(os.posix_spawn(sys.executable, command, os.environ), 0)
    if status:
        sys.exit(f"The run {name} failed.")
    mebibytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"\n{name}: {usage.ru_utime + usage.ru_stime:.0f} s, {mebibytes:.0f} MiB\n")
    print("| Model | Accuracy | Precision | Recall | F1 | AUC |\n|---|---|---|---|---|---|")
    for mean in json.loads(result.read_text())["means"]:
        model = mean["model"] + (f", d = {mean['dimension']}" if mean["dimension"] else "")
        cells = ("failed" if mean[key] is None else f"{mean[key]:.3f}" for key in _SCORES)
        print(f"| {model} | {' | '.join(cells)} |", flush=True)


def main(arguments: list[str]) -> None:
    if len(arguments) < 2 or not set(arguments[2:]) <= set(_RUNS):
        sys.exit(f"{__doc__}\nThe runs are {', '.join(_RUNS)}.")
    for name in arguments[2:] or _RUNS:
        run(name, Path(arguments[0]), Path(arguments[1]))


if __name__ == "__main__":
    main(sys.argv[1:])
