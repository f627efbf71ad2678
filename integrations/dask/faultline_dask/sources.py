"""The files of a backfill, and the run fields of each."""

from __future__ import annotations

import hashlib
import json
import os
import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

from .console import Refusal

FIELDS = (
    "job commit branch pr base attempt platform outcome started_at commit_time url label".split()
)

Fields = list[tuple[str, str]]
# From a path within the folder; None for a file that it does not cover.
FieldsOf = Callable[[str], "Fields | None"]


@dataclass(frozen=True)
class Source:
    path: Path
    size: int
    # Changes with the file or its fields.
    key: str
    # Its line for `faultline worker bundle`.
    listing: str

    @staticmethod
    def of(path: Path, fields: Fields) -> Source:
        status = path.stat()
        facts = [str(path), status.st_size, status.st_mtime_ns, sorted(fields)]
        key = hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:32]
        listing = urlencode([("file", str(path)), ("source", key), *fields])
        return Source(path, status.st_size, key, listing)


def files_in(folder: Path) -> list[Path]:
    listed = subprocess.run(["faultline", "worker", "files", "--", folder], capture_output=True)
    if listed.returncode != 0:
        raise Refusal(listed.stderr.decode(errors="replace").strip())
    return [Path(os.fsdecode(name)) for name in listed.stdout.split(b"\0")[:-1]]


def checked(name: str, where: str) -> str:
    field = name.strip().lower().replace("-", "_")
    if field not in FIELDS:
        raise Refusal(f"{where}: '{name}' is not a run field; they are {', '.join(FIELDS)}")
    return field


def fields_by_pattern(pattern: str) -> FieldsOf:
    """Such as `{branch}/{commit}/*/{job}.log`. Neither a field nor `*` holds a slash."""
    pieces = re.split(r"\{(.*?)\}", pattern)
    names = [checked(name, "--pattern") for name in pieces[1::2]]
    literals = (re.escape(piece).replace(r"\*", "[^/]*") for piece in pieces[::2])
    expression = re.compile("([^/]+?)".join(literals))

    def fields_of(path: str) -> Fields | None:
        found = expression.fullmatch(path)
        return [(name, found[group]) for group, name in enumerate(names, 1)] if found else None

    return fields_of


def as_typed(number: str) -> str:
    """A label may be 3.10. But pandas writes 7 as 7.0, in a column that has gaps."""
    return number.removesuffix(".0")


def fields_by_manifest(manifest: Path) -> FieldsOf:
    """JSON Lines: an object for each `file`, with its fields. `label` may be a list."""
    by_file: dict[str, Fields] = {}
    for number, line in enumerate(manifest.read_bytes().splitlines(), 1):
        where = f"{manifest}:{number}"
        if not line.strip():
            continue
        try:
            entry = {
                name.lower(): value
                for name, value in json.loads(line, parse_float=as_typed).items()
            }
            file = Path(entry.pop("file")).as_posix()
        except (ValueError, KeyError, AttributeError, TypeError):
            raise Refusal(
                f"{where}: each line must be a JSON object with a 'file', in UTF-8"
            ) from None
        by_file[file] = [
            (checked(name, where), str(value))
            for name, values in entry.items()
            for value in (values if isinstance(values, list) else [values])
            if value is not None
        ]
    return by_file.get
