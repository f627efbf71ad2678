"""Seeded messages and logs."""

import io
import random
import tarfile
from collections.abc import Iterable, Iterator
from pathlib import Path

TEMPLATES = [
    "RuntimeError: operator '{a}' has no {b} kernel for float{bits} on device {n}",
    "OSError: [Errno {errno}] cannot open the {a} journal of {b} at /tmp/run-{n}/db/journal.db",
    "ValueError: {a} expects {n} columns from {b} but got a table of shape ({m}, 3) in int{bits}",
    "TimeoutError: {a} worker {hex} gave no {b} heartbeat for {n}.5 seconds",
    "ConnectionError: the {a} service at 10.0.{bits}.7:{n} refused the {b} lease {hex}",
    "KeyError: '{a}_{b}'",
    "AttributeError: module '{a}' has no attribute '{b}'",
    "src/{a}/{b}.cpp:{m}:7: error: no member named '{a}' in 'Table<uint{bits}>'",
]


def word(number: int) -> str:
    """A different pronounceable word for each number."""
    syllables = ["ku"]
    while number:
        number, digit = divmod(number, 60)
        syllables.append("bdgjklmnprsv"[digit // 5] + "aeiou"[digit % 5])
    return "".join(syllables)


def message(problem: int, dice: random.Random) -> str:
    """Two messages have one cause exactly if they have the same problem."""
    return TEMPLATES[problem % len(TEMPLATES)].format(
        a=word(problem),
        b=word(problem * 7919 % 5000),
        errno=problem % 30 + 1,
        bits=dice.choice((16, 32, 64)),
        n=dice.randrange(1024, 65536),
        m=dice.randrange(1, 400),
        hex=f"0x{dice.getrandbits(48):x}",
    )


def messages(count: int, problems: int) -> Iterator[str]:
    dice = random.Random(1)
    return (message(i % problems, dice) for i in range(count))


def pytest_log(run: int) -> bytes:
    """100 results from a suite of 500 tests. Two fail: one in a common way, one in a new way."""
    dice = random.Random(run)
    tests = [f"tests/test_{word(run % 5)}.py::test_{word(i)}" for i in range(100)]
    failed = dict(zip(dice.sample(tests, 2), (dice.randrange(50), 50 + run), strict=True))
    lines = ["========== test session starts =========="]
    lines += [f"{test} {'FAILED' if test in failed else 'PASSED'}" for test in tests]
    lines += ["======== short test summary info ========"]
    lines += [f"FAILED {test} - {message(problem, dice)}" for test, problem in failed.items()]
    return "\n".join([*lines, "====== 2 failed, 98 passed in 1.00s =====\n"]).encode()


def write_lines(path: Path, lines: Iterable[str]) -> Path:
    with path.open("w") as file:
        file.writelines(line + "\n" for line in lines)
    return path


def write_tar(path: Path, logs: Iterable[tuple[str, bytes]]) -> Path:
    with tarfile.open(path, "w") as archive:
        for name, log in logs:
            entry = tarfile.TarInfo(name)
            entry.size = len(log)
            archive.addfile(entry, io.BytesIO(log))
    return path
