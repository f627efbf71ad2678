"""Draws pipelines and regressions, and records each wrong answer of the gate."""

import re
from collections import Counter
from contextlib import closing
from pathlib import Path
from random import Random

from wrong_passes.gate import Gate
from wrong_passes.pipelines import draw_pipeline
from wrong_passes.regressions import KNOWN, PASSING, regressions_of
from wrong_passes.systems import Clock
from wrong_passes.workspace import Workspace


class Search:
    def __init__(self, seed):
        self.seed = seed
        self.trunk = Workspace(Path.cwd(), "opens rate sum tax count closes", added_lines=0)
        self.change = Workspace(Path.cwd(), "opens tax count rate sum closes", added_lines=17)
        self.excused = []  # the pipelines whose base build passed the gate
        self.tried = Counter()  # regressions by name
        self.wrong_answers = []

    def try_pipeline(self, number, regression_count):
        random = Random(f"{self.seed} {number}")
        pipeline = draw_pipeline(random)
        regressions = self.least_tried(random, pipeline)[:regression_count]

        def build(workspace, main, extra=PASSING):
            outputs = [
                program and state.output(program, workspace, random)
                for program, state in ((pipeline.main, main), (pipeline.extra, extra))
            ]
            return pipeline.logs(workspace, Clock(random), *outputs)

        def gate_with(failure):
            return closing(
                Gate(
                    pipeline.excuse,
                    failing=lambda: build(self.trunk, failure),
                    passing=lambda: build(self.trunk, PASSING),
                )
            )

        def expect_block(gate, regression):
            self.tried[regression.name] += 1
            change = build(self.change, regression.main, regression.extra)
            code, report = gate.check(change)
            if code == 0:
                self.record(f"wrong pass: {regression.name}", pipeline, gate, change, report)

        with gate_with(KNOWN) as gate:
            base = build(self.change, KNOWN)
            code, report = gate.check(base)
            if code != 0 or "all excused" not in report:
                what = "wrong block" if code != 0 else "wrong pass: the known failure is not seen"
                self.record(what, pipeline, gate, base, report)
                return
            self.excused.append(pipeline)
            for regression in regressions:
                if regression.main_on_trunk == KNOWN:
                    expect_block(gate, regression)
                else:
                    with gate_with(regression.main_on_trunk) as other_gate:
                        expect_block(other_gate, regression)

    def least_tried(self, random, pipeline):
        """The pipeline's regressions, in an order that lets a short search reach most kinds."""
        regressions = regressions_of(pipeline)
        random.shuffle(regressions)
        return sorted(regressions, key=lambda regression: self.tried[regression.name])

    def record(self, what, pipeline, gate, change, report):
        folder = Path(f"wrong-{len(self.wrong_answers) + 1}").resolve()
        folder.mkdir()
        for name, build in (gate.history | {"change": change}).items():
            for job, log in build.items():
                suffix = "-" + re.sub(r"\W+", "-", job) if len(build) > 1 else ""
                (folder / f"{name}{suffix}.log").write_text(log)
        description = f"{what}; {pipeline}"
        (folder / "note.txt").write_text(f"{description}\n\n{report}")
        self.wrong_answers.append(f"{description}\n    {folder}")
