"""A pipeline says what a CI build runs and inside what. It turns programs' output into logs."""

import re
from dataclasses import dataclass

from wrong_passes.drivers import DRIVERS, SHELL, Driver
from wrong_passes.programs import OUTAGES, RUNNERS, TOOLS, Program
from wrong_passes.systems import CONSOLE, GH_RUN_VIEW, SYSTEMS, System

# A program's output may hold this line, at which the whole log then ends.
CUT = "@the log ends here@"

EXCUSES = ("trunk", "trunk", "trunk", "flake", "flake", "outage", "quarantine")
# Where the second program runs, seen from the first.
PLACES = ("driver", "driver", "driver", "step", "step", "job in the log", "job", "shard")


@dataclass(frozen=True)
class Pipeline:
    excuse: str  # why the failure of `main` is excused
    main: Program
    extra: Program | None  # a second program, which passes until a regression breaks it
    place: str | None
    is_extra_first: bool
    driver: Driver | None  # None only for the JUnit file of a runner
    system: System

    def __str__(self):
        words = [f"{self.main.name} (excuse: {self.excuse})"]
        if self.extra:
            order = "after" if self.is_extra_first else "before"
            where = "the same driver" if self.place == "driver" else f"another {self.place}"
            words.append(f"{order} {self.extra.name} in {where}")
        words += [f"run by {self.driver.name}"] if self.driver else []
        return ", ".join([*words, f"in {self.system.name}"])

    @property
    def is_xml(self):
        return self.driver is None or self.driver.is_xml

    @property
    def shows_each_status(self):
        """Whether the log says which of the two programs failed."""
        return self.place != "driver" or self.driver.names_programs

    def logs(self, workspace, clock, main, extra):
        """A map from job to log, given the Outputs of the two programs."""
        outputs = {"unit": main} | ({"extra": extra} if self.extra else {})
        if self.is_extra_first:
            outputs = dict(reversed(outputs.items()))
        if self.place == "driver":
            steps = {"all": self.driver.run(workspace, outputs)}
        elif self.driver:
            steps = {name: self.driver.run(workspace, {name: outputs[name]}) for name in outputs}
        else:
            steps = outputs

        def log_of(name, **options):
            return self.system.log({name: steps[name]}, clock, **options)

        if self.place == "job":
            logs = {name: log_of(name) for name in steps}
        elif self.place == "shard":
            logs = {f"test shard {i}/2": log_of(name) for i, name in enumerate(steps, start=1)}
        elif self.place == "job in the log":
            logs = {"test": "".join(log_of(name, job=name) for name in steps)}
        elif self.place == "suite":
            logs = {"test": join_suites(steps)}
        else:
            logs = {"test": self.system.log(steps, clock)}
        return {job: end_at_cut(log) for job, log in logs.items()}


def end_at_cut(log):
    at = log.find(CUT)
    return log if at < 0 else log[: log.rfind("\n", 0, at) + 1]


def join_suites(reports):
    """One JUnit file from several, with each suite named after its program."""
    suites = [
        re.sub(r'(<testsuite [^>]*?name=")', rf"\g<1>{name}-", suite)
        for name, report in reports.items()
        for suite in re.findall(r"(?s)<testsuite .*</testsuite>", report.text)
    ]
    return "\n".join(['<?xml version="1.0"?>', "<testsuites>", *suites, "</testsuites>\n"])


def pick(random, choices):
    return random.choices(choices, [choice.weight for choice in choices])[0]


def draw_pipeline(random):
    excuse = random.choice(EXCUSES)
    if excuse == "outage":
        main = pick(random, OUTAGES)
    else:
        # Only a test can be quarantined.
        main = pick(random, [each for each in RUNNERS if each.totals or excuse != "quarantine"])
    is_extra_first = random.random() < 0.5
    if main.is_xml:
        place = random.choice((None, "suite", "suite", "job", "shard"))
        extra = main if place else None
        return Pipeline(excuse, main, extra, place, is_extra_first, None, CONSOLE)

    consoles = [each for each in RUNNERS if not each.is_xml]
    extras = [pick(random, consoles), pick(random, TOOLS)]
    extra = random.choice(extras if excuse == "outage" else [*extras, main, main, None])
    place = random.choice(PLACES) if extra else None
    # CTest makes a test of each program, and an outage inside a test is not excused.
    drivers = [each for each in DRIVERS if excuse != "outage" or "ctest" not in each.name]
    driver = pick(random, drivers)
    # A JUnit file has no steps or jobs, and CTest's does not name the tests inside a program.
    if driver.is_xml and (place in ("step", "job in the log") or excuse == "quarantine"):
        driver = SHELL

    if driver.is_xml:
        system = CONSOLE
    elif place == "job in the log":
        system = GH_RUN_VIEW
    else:
        # With no CI system, a log has no steps, and only a test runner says that it passed.
        needs_system = place == "step" or not main.totals or (extra and not extra.totals)
        system = pick(random, [each for each in SYSTEMS if not needs_system or each != CONSOLE])

    # Where a failure ends the run, a program after the excused failure would leave no evidence.
    if (place == "driver" and not driver.goes_on) or (place == "step" and not system.goes_on):
        is_extra_first = True
    return Pipeline(excuse, main, extra, place, is_extra_first, driver, system)
