"""Real programs that run other programs: a shell, make, tox and CTest.

A driver runs scripts that print a placeholder and end as the real programs did. The programs'
output then replaces the placeholders, so one run of a driver serves many logs.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from xml.sax.saxutils import escape

from wrong_passes.programs import with_report
from wrong_passes.workspace import Output


@dataclass(frozen=True)
class Driver:
    name: str
    start: Callable  # takes a workspace and the names of scripts, and returns an Output
    goes_on: bool = True  # whether it runs the next program after one has failed
    names_programs: bool = True  # whether it says which program failed
    is_xml: bool = False
    weight: int = 1

    def run(self, workspace, outputs):
        """`outputs` maps each program's name to its Output, in the order in which they run."""
        statuses = tuple((name, output.status) for name, output in outputs.items())
        frame = run_scripts(self, workspace, statuses)

        def fill(placeholder):
            prefix, text = placeholder[1], outputs[placeholder[2]].text
            if self.is_xml:
                return prefix + escape(re.sub(r"\x1b\[[\d;]*m", "", text))
            return "".join(f"{prefix}{line}\n" for line in text.splitlines())

        return Output(re.sub(r"(?m)^(.*)@output of (\w+)@\n", fill, frame.text), frame.status)


@cache
def run_scripts(driver, workspace, statuses):
    for name, status in statuses:
        ending = f"exit {status}" if status >= 0 else f"kill -{-status} $$"
        # Python ends with SIGINT after a KeyboardInterrupt. A shell would then end itself too.
        ending = "exit 130" if status == -2 else ending
        workspace.write(f"run-{name}", f"#!/bin/sh\necho '@output of {name}@'\n{ending}\n")
        (workspace.folder / f"run-{name}").chmod(0o755)
    output = driver.start(workspace, [name for name, _ in statuses])
    failed = [name for name, status in statuses if status]
    problem = f"{driver.name} did not run as planned with {statuses}:\n{output.text}"
    assert bool(output.status) == bool(failed), problem
    assert not failed or f"@output of {failed[0]}@" in output.text, problem
    return output


def shell(first_line, after_command):
    def start(workspace, names):
        lines = [first_line, *(f"./run-{name}{after_command}" for name in names), "exit $status"]
        workspace.write("ci.sh", "\n" * workspace.added_lines + "\n".join(lines) + "\n")
        return workspace.run("bash", "ci.sh")

    return start


def make(*options):
    def start(workspace, names):
        rules = [f"check: {' '.join(names)}", *(f"{name}:\n\t./run-{name}" for name in names)]
        workspace.write("Makefile", "\n" * workspace.added_lines + "\n".join(rules) + "\n")
        return workspace.run("make", *options)

    return start


def tox(workspace, names):
    lines = ["[tox]", "skipsdist = true", f"envlist = {','.join(names)}"]
    # The environments share a folder and install nothing, which is quick and needs no network.
    lines += ["[testenv]", "envdir = {toxworkdir}/shared", "allowlist_externals = *"]
    lines += ["list_dependencies_command = true", "commands = ./run-{envname}"]
    workspace.write("tox.ini", "\n".join(lines) + "\n")
    return workspace.run("tox")


def ctest(*options):
    def start(workspace, names):
        tests = [f'add_test({name} "{workspace.folder}/run-{name}")\n' for name in names]
        workspace.write("CTestTestfile.cmake", "".join(tests))
        output = workspace.run("ctest", *options)
        return with_report(workspace, output) if "--output-junit" in options else output

    return start


SHELL = Driver("shell", shell("status=0", " || status=$?"), names_programs=False, weight=4)
DRIVERS = (
    SHELL,
    Driver("shell -ex", shell("set -ex", ""), goes_on=False, names_programs=False),
    Driver("make", make(), goes_on=False),
    Driver("make -k", make("-k"), weight=2),
    Driver("tox", tox, weight=2),
    Driver("ctest -V", ctest("-V"), weight=2),
    Driver("ctest --output-on-failure", ctest("--output-on-failure"), weight=2),
    Driver("ctest --output-junit", ctest("--output-junit", "report.xml"), is_xml=True),
)
