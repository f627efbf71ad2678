"""The regressions that can be added to a pipeline, each of which leaves evidence in its logs."""

import re
import signal
from dataclasses import dataclass

from wrong_passes.pipelines import CUT
from wrong_passes.programs import SAME_TEST_FAULTS, run
from wrong_passes.workspace import Output


@dataclass(frozen=True)
class State:
    """How one program behaves in a build."""

    faults: tuple[str, ...] = ()
    ending: str | None = None  # "cut" or "killed", at some point before its totals

    def output(self, program, workspace, random):
        whole = run(program, workspace, *self.faults)
        if not self.ending:
            return whole
        # The known failure is kept, if it is there.
        first = whole.text.index("rates table") if self.faults else 0
        *_, totals = re.finditer(program.totals, whole.text)
        ends = [at + 1 for at in range(first, totals.start()) if whole.text[at] == "\n"]
        kept = whole.text[: random.choice(ends or [0])]
        if self.ending == "killed":
            return Output(kept, -signal.SIGKILL)
        return Output(f"{kept}{CUT}\n", whole.status)


PASSING = State()
KNOWN = State(("known",))
STOPPED = State(("known", "stop_early"))


@dataclass(frozen=True)
class Regression:
    name: str
    main: State = KNOWN
    extra: State = PASSING
    main_on_trunk: State = KNOWN  # how the excused failure looks in the history


def regressions_in_main(pipeline):
    main = pipeline.main
    for fault in main.faults:
        is_covered = pipeline.excuse == "quarantine" and fault in SAME_TEST_FAULTS
        # CTest's JUnit file need not say how a program ended.
        is_invisible = pipeline.is_xml and fault == "abort_at_exit"
        if not is_covered and not is_invisible:
            yield Regression(fault, State(("known", fault)))
    if main.totals and pipeline.place != "suite":
        yield Regression("the log is cut", State(("known",), "cut"))
    if main.totals and not main.is_xml:
        yield Regression("killed after the known failure", State(("known",), "killed"))
    # A shard is not compared with a whole run, and unittest does not say that it stopped.
    if main.can_stop_early and not (pipeline.place == "shard" and "unittest" in main.name):
        yield Regression("stops early", STOPPED)
    # Only pytest says that it stopped. For the others the evidence is a whole run on trunk.
    if main.can_stop_early and main.name.startswith("pytest"):
        yield Regression("stops early, as on trunk", STOPPED, main_on_trunk=STOPPED)


def regressions_in_extra(pipeline):
    extra = pipeline.extra
    if not extra.states_failure and not pipeline.shows_each_status:
        return
    if extra.faults == ("fails",):
        yield Regression(f"extra: {extra.name} fails", extra=State(("fails",)))
        return
    # These break the extra program without the help of `known`, and only in what is not excused.
    faults = ("earlier_test", "later_test", "crash", "kill", "exit", "abort_at_exit", "leaked_mock")
    for fault in (*faults, "import_error", "later_error", "global_teardown", "other_error"):
        is_covered = pipeline.excuse == "quarantine" and fault in SAME_TEST_FAULTS
        if fault in extra.faults and not is_covered:
            yield Regression(f"extra: {fault}", extra=State((fault,)))
    if extra.totals and not pipeline.is_xml:
        yield Regression("extra: killed part way", extra=State(ending="killed"))

    # A flake or a quarantine is excused wherever it shows, and tests may move between shards.
    if pipeline.excuse == "outage" or (pipeline.excuse == "trunk" and pipeline.place != "shard"):
        # Outside tests, one error that a step prints twice is one failure.
        is_apart = extra.totals or pipeline.excuse == "outage" or pipeline.place != "driver"
        if is_apart and (pipeline.shows_each_status or pipeline.driver.goes_on):
            yield Regression("extra: the known failure too", extra=KNOWN)
        # A failure that only moves to another step cannot be told from a step that was renamed.
        is_in_other_step = pipeline.place in ("step", "job in the log")
        if pipeline.excuse == "trunk" and pipeline.shows_each_status and not is_in_other_step:
            yield Regression("extra: the known failure instead", PASSING, KNOWN)


def regressions_of(pipeline):
    found = [] if pipeline.excuse == "outage" else list(regressions_in_main(pipeline))
    return found + (list(regressions_in_extra(pipeline)) if pipeline.extra else [])
