"""Fit the weights of parsers/cause/weights.h to labelled logs.

A log's ranked lines compete in a softmax of their scores. The fit makes the labelled cause as
likely as it can, while each weight is drawn towards its prior. A project with many logs counts for
less per log, and the printed estimate leaves whole projects out.

A line of a manifest.jsonl has `file`, `outcome`, perhaps `project`, and either `cause_lines`, a
list of [first, last], or `cause_contains`, a list of texts of which the cause must show one.
"""

import json
import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy

ROOT = Path(__file__).resolve().parents[2]
RANKED_LINES = ROOT / "build/tests/faultline_ranked_lines"
WEIGHTS = ROOT / "parsers/cause/weights.h"
ROW = re.compile(r"^(    \{Feature::\w+), (-?[\d.]+), -?[\d.]+,", re.MULTILINE)

# A line with this many more points than another is e times as likely to be the cause.
POINTS_PER_LOGIT = 12
# How far a weight is expected to be from its prior, in points, for a feature that is 0 or 1.
PRIOR_DEVIATION = 8
FOLDS = 5
SHOWN_LINES = 4

Vector = Any  # a numpy array


@dataclass
class Log:
    project: str
    features: Vector  # a row for each ranked line
    is_right: Vector


def is_right(label: dict[str, Any], ranked: dict[str, Any]) -> bool:
    if label.get("cause_lines"):
        return any(first <= ranked["line"] <= last for first, last in label["cause_lines"])
    shown = "\n".join([ranked["location"], *ranked["message"].splitlines()[:SHOWN_LINES]])
    return any(text in shown for text in label["cause_contains"])


def read_logs(folder: Path) -> list[Log]:
    """The failed logs whose cause is chosen by ranking."""
    logs = []
    for line in (folder / "manifest.jsonl").read_text().splitlines():
        label = json.loads(line)
        if label["outcome"] != "failed" or not (
            label.get("cause_lines") or label.get("cause_contains")
        ):
            continue
        with (folder / label["file"]).open("rb") as file:
            ranked = [
                json.loads(row)
                for row in subprocess.check_output(RANKED_LINES, stdin=file).splitlines()
            ]
        if ranked:
            features = numpy.array([row["features"] for row in ranked], dtype=float)
            rights = numpy.array([is_right(label, row) for row in ranked])
            logs.append(Log(label.get("project", folder.name), features, rights))
    return logs


def softmax(logits: Vector) -> Vector:
    odds = numpy.exp(logits - logits.max())
    return odds / odds.sum()


def fit(logs: list[Log], priors: Vector) -> Vector:
    """The most probable weights, by damped Newton steps from the priors."""
    logs = [log for log in logs if log.is_right.any()]
    sizes = Counter(log.project for log in logs)
    # A feature that counts doublings has larger values, so its weight may move less.
    largest = numpy.vstack([log.features for log in logs]).max(axis=0)
    precision = numpy.maximum(largest, 1) ** 2 / PRIOR_DEVIATION**2
    weights = priors.copy()
    for _ in range(40):
        gradient, curvature = precision * (priors - weights), numpy.diag(precision)
        for log in logs:
            features = log.features / POINTS_PER_LOGIT
            logits = features @ weights
            chances = softmax(logits)
            mean = chances @ features
            # A label that the weights find absurd is more likely wrong than they are.
            trust = chances[log.is_right].sum()
            share = trust / (trust + 0.02) / sizes[log.project] ** 0.5
            gradient += share * (softmax(logits[log.is_right]) @ features[log.is_right] - mean)
            curvature += share * ((features - mean).T * chances) @ (features - mean)
        weights += 0.5 * numpy.linalg.solve(curvature, gradient)
    return weights


def count_right(logs: list[Log], weights: Vector) -> int:
    return sum(bool(log.is_right[numpy.argmax(log.features @ weights)]) for log in logs)


def count_right_held_out(logs: list[Log], priors: Vector) -> int:
    projects = sorted({log.project for log in logs})
    right = 0
    for fold in range(FOLDS):
        held_out = projects[fold::FOLDS]
        weights = fit([log for log in logs if log.project not in held_out], priors)
        right += count_right([log for log in logs if log.project in held_out], weights)
    return right


def main(folders: list[str]) -> None:
    table = WEIGHTS.read_text()
    priors = numpy.array([float(prior) for _, prior in ROW.findall(table)])
    logs = [log for folder in folders for log in read_logs(Path(folder))]
    weights = fit(logs, priors)
    print(
        f"{len(logs)} logs are decided by ranking, and a ranked line is right in",
        sum(log.is_right.any() for log in logs),
    )
    print("The first is right with the priors in", count_right(logs, priors))
    print("  with weights fitted on other projects in", count_right_held_out(logs, priors))
    print("  with the weights written in", count_right(logs, weights))
    fitted = iter(weights)
    WEIGHTS.write_text(ROW.sub(lambda row: f"{row[1]}, {row[2]}, {next(fitted):.1f},", table))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit("Usage: scripts/fit-cause FOLDER...")
    main(sys.argv[1:])
