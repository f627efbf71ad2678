"""What the user is told."""

import sys
import time


class Refusal(Exception):
    """The job cannot be done. Its message is for the user."""


class Progress:
    """One line that is redrawn on a terminal, and a line every ten seconds elsewhere."""

    def __init__(self) -> None:
        self._is_terminal = sys.stderr.isatty()
        self._due = 0.0

    def show(self, text: str) -> None:
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + (0.2 if self._is_terminal else 10)
        self.wipe()
        print(text, end="" if self._is_terminal else "\n", file=sys.stderr, flush=True)

    def complain(self, text: str) -> None:
        self.wipe()
        print(text, file=sys.stderr)

    def wipe(self) -> None:
        if self._is_terminal:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
