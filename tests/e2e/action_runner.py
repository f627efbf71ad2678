"""Runs the steps of a composite action as GitHub's runner does, with a folder for its cache."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import yaml


class ActionRunner:
    """One job, with a temporary folder of its own."""

    def __init__(self, action, ref="main"):
        self.action = action
        self.temporary = Path(tempfile.mkdtemp(dir=".")).absolute()
        self.context = {"github.action_repository": "octo/faultline", "github.action_ref": ref}
        self.steps_run = []
        # The lines of output that a runner would look for commands in.
        self.obeyed = []

    @property
    def result(self):
        return self.context.get("steps.triage.outputs.result")

    def run(self, **inputs):
        """The action's exit status."""
        action = yaml.safe_load((self.action / "action.yml").read_text())
        assert inputs.keys() <= action["inputs"].keys()
        for name, described in action["inputs"].items():
            default = self.expand(described.get("default", ""))
            self.context[f"inputs.{name}"] = inputs.get(name, default)
        for step in action["runs"]["steps"]:
            if "if" in step and not self.holds(step["if"]):
                continue
            self.steps_run.append(step["id"])
            status, outputs = self.use_cache(step) if "uses" in step else self.run_script(step)
            for name, value in outputs.items():
                self.context[f"steps.{step['id']}.outputs.{name}"] = value
            if status != 0 and not step.get("continue-on-error"):
                return status
        return 0

    def expand(self, text):
        def first_given(expression):
            values = (self.context.get(name.strip()) for name in expression[1].split("||"))
            return next(filter(None, values), "")

        return re.sub(r"\$\{\{(.*?)}}", first_given, text)

    def holds(self, condition):
        terms = (re.fullmatch(r"(\S+) ([=!])= '(.*)'", term) for term in condition.split(" && "))
        return all((self.context.get(term[1], "") == term[3]) == (term[2] == "=") for term in terms)

    def use_cache(self, step):
        entry = Path("cache") / self.expand(step["with"]["key"])
        folder = self.expand(step["with"]["path"])
        if step["uses"].startswith("actions/cache/save@"):
            shutil.copytree(folder, entry)
        elif entry.exists():
            shutil.copytree(entry, folder)
            return 0, {"cache-hit": "true"}
        return 0, {}

    def run_script(self, step):
        outputs = self.temporary / f"output-of-{step['id']}"
        outputs.write_text("")
        variables = {name: self.expand(value) for name, value in step.get("env", {}).items()}
        variables |= {
            "GITHUB_ACTION_PATH": str(self.action),
            "GITHUB_OUTPUT": str(outputs),
            "RUNNER_OS": "Linux",
            "RUNNER_TEMP": str(self.temporary),
        }
        done = subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
            env=os.environ | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        text = re.sub(r"(?s)::stop-commands::(\d+)\n.*?::\1::\n", "", done.stdout)
        self.obeyed += text.splitlines()
        return done.returncode, dict(
            line.split("=", 1) for line in outputs.read_text().splitlines()
        )
