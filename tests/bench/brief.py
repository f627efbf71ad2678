"""Count how often `triage --brief`, tail and grep hold a log's labelled cause in the same size.

Each manifest.jsonl below the folder is a set; tests/fit/fit_cause.py describes its labels. An
output holds the cause if it has one of the labelled texts, or a labelled line that is not empty.

tail and grep get the log as a careful user would prepare it: without colours, timestamps and empty
lines, and with long lines cut where the brief cuts them. They spend no bytes on line numbers.
"""

import argparse
import json
import lzma
import re
import subprocess
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

ERROR_WORDS = "error|fail|fatal|exception|panic"
DECORATION = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|^\ufeff?\d{4}-\d\d-\d\dT[\d:.]+Z ")
QUOTED_LINE = re.compile(r"^\| (\d+)[:>] ", re.MULTILINE)

Label = dict[str, Any]
Lines = list[tuple[int, str]]  # each with its number in the log
Output = tuple[set[int], str]  # the numbers of the lines that it shows, and its text


def prepared_lines(file: Path, max_line_bytes: int) -> Lines:
    data = lzma.decompress(file.read_bytes()) if file.suffix == ".xz" else file.read_bytes()
    lines = []
    for number, raw in enumerate(data.decode(errors="replace").split("\n"), start=1):
        shown = DECORATION.sub("", raw).rstrip().rpartition("\r")[2]
        if shown:
            lines.append((number, shown.encode()[:max_line_bytes].decode(errors="ignore")))
    return lines


def grep(lines: Lines, *options: str) -> Lines:
    found = subprocess.run(
        ["grep", "-aniE", "--no-group-separator", *options, ERROR_WORDS],
        input="".join(f"{text}\n" for _, text in lines).encode(),
        stdout=subprocess.PIPE,
        check=False,
    )
    if found.returncode > 1:
        raise RuntimeError("grep failed")
    return [lines[int(n) - 1] for n in re.findall(rb"^\d+", found.stdout, re.MULTILINE)]


def first_that_fit(lines: Iterable[tuple[int, str]], size: int) -> Output:
    kept = {}
    for number, text in lines:
        size -= len(text.encode()) + 1
        if size < 0:
            break
        kept[number] = text
    return set(kept), "\n".join(text for _, text in sorted(kept.items()))


def brief(binary: Path, folder: Path, label: Label, size: int) -> Output:
    # The label's outcome and baseline are withheld, since tail and grep could not use them.
    command = [str(binary), "triage", "--brief", "--max-bytes", str(size), label["file"]]
    printed = subprocess.check_output(command, cwd=folder)
    if len(printed) > size:
        raise RuntimeError(f"the brief of {label['file']} has {len(printed)} bytes")
    text = printed.decode()
    return {int(number) for number in QUOTED_LINE.findall(text)}, text


def holds_cause(label: Label, output: Output) -> bool:
    numbers, text = output
    if label.get("cause_lines"):
        return any(first <= n <= last for first, last in label["cause_lines"] for n in numbers)
    return any(part in text for part in label["cause_contains"])


def labels_in(manifest: Path) -> Iterator[Label]:
    for line in manifest.read_bytes().splitlines():
        label = json.loads(line)
        if label["outcome"] == "failed" and (
            label.get("cause_lines") or label.get("cause_contains")
        ):
            yield label


def score(binary: Path, manifest: Path, size: int) -> Counter[str]:
    counts: Counter[str] = Counter()
    for label in labels_in(manifest):
        lines = prepared_lines(manifest.parent / label["file"], max(size // 16, 200))
        if sum(len(text.encode()) + 1 for _, text in lines) <= size:
            continue  # the whole log fits, so there is nothing to choose
        matches = grep(lines)
        outputs = {
            "brief": brief(binary, manifest.parent, label, size),
            "tail": first_that_fit(reversed(lines), size),
            "grep|head": first_that_fit(matches, size),
            "grep|tail": first_that_fit(reversed(matches), size),
            "grep -C3|tail": first_that_fit(reversed(grep(lines, "-C3")), size),
        }
        counts["logs"] += 1
        counts.update({name: int(holds_cause(label, each)) for name, each in outputs.items()})
    return counts


def print_row(name: str, counts: Counter[str]) -> None:
    print(f"{name:<12}", *(f"{column} {count:<4}" for column, count in counts.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--bytes", type=int, default=4096)
    options = parser.parse_args()
    total: Counter[str] = Counter()
    for manifest in sorted(options.folder.rglob("manifest.jsonl")):
        if counts := score(options.binary.resolve(), manifest, options.bytes):
            print_row(manifest.parent.name, counts)
            total.update(counts)
    if not total:
        parser.error(f"no manifest.jsonl below {options.folder} labels the cause of a long log")
    print_row("all", total)


if __name__ == "__main__":
    main()
