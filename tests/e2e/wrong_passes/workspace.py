"""A copy of the sample project in which real programs run."""

import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1] / "projects/ledger"


@dataclass(frozen=True)
class Output:
    """What a command printed on both streams. A negative status is a signal."""

    text: str
    status: int

    @property
    def exit_code(self):
        """The status as a shell gives it."""
        return self.status if self.status >= 0 else 128 - self.status


class Workspace:
    """Two workspaces differ in their paths, their line numbers and the order of their tests."""

    def __init__(self, parent, order, added_lines):
        self.folder = Path(tempfile.mkdtemp(dir=parent))
        self.order = order
        self.added_lines = added_lines
        for source in PROJECT.glob("*.py"):
            (self.folder / source.name).write_text("\n" * added_lines + source.read_text())
        self.write("pytest.ini", "[pytest]\n")
        self.write("test_imports.py", "import ledger\nledger.clean_up('import_error')\n")

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def run(self, *command, faults=()):
        # The environment is built from nothing, so that no setting of the caller changes a log.
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.folder),
            "LC_ALL": "C.UTF-8",
            "PYTHONUNBUFFERED": "1",
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "VIRTUALENV_NO_SEED": "1",
            "LEDGER_FAULTS": " ".join(faults),
            "LEDGER_ORDER": self.order,
            "LEDGER_TEMP": f"/tmp/{self.folder.name}/rates.csv",
        }
        assert shutil.which(command[0]), f"{command[0]} is missing; run scripts/setup test"
        done = subprocess.run(
            ["sh", "-c", 'ulimit -c 0; exec "$@"', "sh", *command],
            cwd=self.folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=120,
        )
        return Output(done.stdout.decode(errors="replace"), done.returncode)
