"""The same work in Python with datasketch: mask, shingle in pairs, 128 permutations, 32 bands."""

import re
import time
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from datasketch import MinHash, MinHashLSH

VARYING = re.compile(r"\S*/\S*/|\b0x[0-9a-f]+|\b\d[\w.:]*")
TOKEN = re.compile(r"\w+")


def sketches(lines: list[str]) -> Iterator[Any]:
    def shingles(line: str) -> list[bytes]:
        tokens = TOKEN.findall(VARYING.sub(" 0 ", line[:512]))[:48]
        return [f"{a} {b}".encode() for a, b in pairwise(["", *tokens])]

    # Its fastest interface: the permutations are made once.
    yield from MinHash.generator(map(shingles, lines), num_perm=128)


def seconds_to_sketch(lines: list[str]) -> float:
    start = time.perf_counter()
    assert sum(len(sketch.hashvalues) for sketch in sketches(lines)) == 128 * len(lines)
    return time.perf_counter() - start


def cluster(messages: list[str]) -> tuple[float, int]:
    """Seconds and clusters. A message joins a representative that is at least 0.7 alike."""
    start = time.perf_counter()
    index = MinHashLSH(num_perm=128, params=(32, 4))
    representatives: list[Any] = []
    for sketch in sketches(messages):
        # Without a cap on candidates, messages from one template would make it quadratic.
        candidates = index.query(sketch)[:8]
        if not any(sketch.jaccard(representatives[i]) >= 0.7 for i in candidates):
            index.insert(len(representatives), sketch, check_duplication=False)
            representatives.append(sketch)
    return time.perf_counter() - start, len(representatives)
