"""What CI systems print around the steps of a job.

Each function takes the steps that ran, as a map from a name to an Output, and a Clock. It yields
the lines of the job's log.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from wrong_passes.workspace import Output


class Clock:
    """The times and the identifiers that differ between two runs of a job."""

    def __init__(self, random):
        self.random = random
        self.now = datetime(2026, 1, 1) + timedelta(seconds=random.randrange(10**7))

    def stamp(self, line):
        self.now += timedelta(microseconds=self.random.randrange(200_000))
        return f"{self.now:%Y-%m-%dT%H:%M:%S.%f}0Z {line}"

    def number(self):
        return self.random.randrange(10**9, 2 * 10**9)

    def identifier(self):
        return f"{self.random.getrandbits(32):08x}"

    def seconds(self):
        return self.random.uniform(0.1, 9)


def command_of(name):
    return f"./ci/{name}.sh"


def first_exit_code(steps):
    return next((output.exit_code for output in steps.values() if output.status), 0)


def console(steps, clock):
    for output in steps.values():
        yield from output.text.splitlines()


def actions_lines(steps, clock):
    """Pairs of a step's title and a line. Every step has `if: always()`."""
    yield "Set up job", "Current runner version: '2.321.0'"
    for name, output in steps.items():
        command = command_of(name)
        lines = [f"##[group]Run {command}", f"\x1b[36;1m{command}\x1b[0m"]
        lines += ["shell: /usr/bin/bash -e {0}", "##[endgroup]", *output.text.splitlines()]
        if output.status:
            lines.append(f"##[error]Process completed with exit code {output.exit_code}.")
        yield from ((f"Run {command}", line) for line in lines)
    yield "Post Run actions/checkout@v4", "Post job cleanup."
    yield "Complete job", "Cleaning up orphan processes"


def actions(steps, clock):
    return (clock.stamp(line) for _, line in actions_lines(steps, clock))


def gh_run_view(steps, clock, job="test"):
    return (f"{job}\t{step}\t{clock.stamp(line)}" for step, line in actions_lines(steps, clock))


def gitlab(steps, clock):
    def section(name, title):
        start = f"section_start:{clock.number()}:{name}\r\x1b[0K"
        return f"{start}\x1b[0K\x1b[36;1m{title}\x1b[0;m"

    yield f"\x1b[0KRunning with gitlab-runner 17.4.0 ({clock.identifier()})\x1b[0;m"
    yield section("step_script", 'Executing "step_script" stage of the job script')
    for name, output in steps.items():
        yield f"\x1b[32;1m$ {command_of(name)}\x1b[0;m"
        yield from output.text.splitlines()
    yield f"section_end:{clock.number()}:step_script\r\x1b[0K"
    yield section(
        "cleanup_file_variables", "Cleaning up project directory and file based variables"
    )
    yield f"section_end:{clock.number()}:cleanup_file_variables\r\x1b[0K"
    if code := first_exit_code(steps):
        yield f"\x1b[31;1mERROR: Job failed: exit code {code}"
        yield "\x1b[0;m"
    else:
        yield "\x1b[32;1mJob succeeded\x1b[0;m"


def jenkins(steps, clock, catches_errors=False):
    def pipeline(*words):
        return (f"[Pipeline] {word}" for word in words)

    yield from pipeline("Start of Pipeline", "node")
    yield f"Running on agent-{clock.identifier()} in /var/jenkins/workspace/ledger"
    yield from pipeline("{")
    for name, output in steps.items():
        yield from pipeline("stage", f"{{ ({name})")
        yield from pipeline("catchError", "{", "sh") if catches_errors else pipeline("sh")
        yield f"+ {command_of(name)}"
        yield from output.text.splitlines()
        if catches_errors:
            yield from pipeline("}")
            if output.status:
                yield f"ERROR: script returned exit code {output.exit_code}"
            yield from pipeline("// catchError")
        yield from pipeline("}", "// stage")
    yield from pipeline("}", "// node", "End of Pipeline")
    code = first_exit_code(steps)
    if code and not catches_errors:
        yield f"ERROR: script returned exit code {code}"
    yield "Finished: FAILURE" if code else "Finished: SUCCESS"


def jenkins_catching_errors(steps, clock):
    return jenkins(steps, clock, catches_errors=True)


def azure(steps, clock):
    """Every task has `condition: always()`."""
    lines = ["##[section]Starting: Initialize job", "##[section]Finishing: Initialize job"]
    for name, output in steps.items():
        lines += [f"##[section]Starting: {name}", "=" * 78, "Task         : Command line", "=" * 78]
        lines += ["Generating script.", "Script contents:", command_of(name)]
        lines += [f"{' Starting Command Output ':=^78}"]
        script = f"/home/vsts/work/_temp/{clock.identifier()}.sh"
        lines += [f"[command]/usr/bin/bash --noprofile --norc {script}", *output.text.splitlines()]
        if output.status:
            lines += ["", f"##[error]Bash exited with code '{output.exit_code}'."]
        lines += [f"##[section]Finishing: {name}"]
    lines += ["##[section]Starting: Finalize Job", "Start cleaning up orphan processes."]
    lines += ["##[section]Finishing: Finalize Job"]
    return map(clock.stamp, lines)


def travis(steps, clock):
    for name, output in steps.items():
        timer, start, duration = clock.identifier(), clock.number() * 10**9, clock.number()
        yield f"travis_time:start:{timer}\r\x1b[0K$ {command_of(name)}"
        yield from output.text.splitlines()
        times = f"start={start},finish={start + duration},duration={duration}"
        colour = 31 if output.status else 32
        yield (
            f"travis_time:end:{timer}:{times},event=script\r\x1b[0K\x1b[{colour};1m"
            f'The command "{command_of(name)}" exited with {output.exit_code}.\x1b[0m'
        )
        yield ""
    yield f"Done. Your build exited with {min(first_exit_code(steps), 1)}."


def buildkit(steps, clock):
    yield from ("#1 [internal] load build definition from Dockerfile", "#1 DONE 0.0s", "")
    for number, (name, output) in enumerate(steps.items(), start=2):
        title = f"[{number}/4] RUN {command_of(name)}"
        start = clock.seconds()
        lines = [f"{start + i / 1000:.3f} {x}" for i, x in enumerate(output.text.splitlines())]
        yield from (f"#{number} {line}" for line in (title, *lines))
        if not output.status:
            yield from (f"#{number} DONE {start + 1:.1f}s", "")
            continue
        reason = (
            f'process "/bin/sh -c {command_of(name)}" did not complete successfully: '
            f"exit code: {output.exit_code}"
        )
        yield f"#{number} ERROR: {reason}"
        yield from ("------", f" > {title}:", *lines[-10:], "------")
        yield f"ERROR: failed to solve: {reason}"


def buildkit_in_actions(steps, clock):
    text = "".join(f"{line}\n" for line in buildkit(steps, clock))
    return actions({"image": Output(text, min(first_exit_code(steps), 1))}, clock)


@dataclass(frozen=True)
class System:
    name: str
    lines: Callable
    goes_on: bool = True  # whether it runs the next step after one has failed
    weight: int = 1

    def log(self, steps, clock, **options):
        ran = {}
        for name, output in steps.items():
            ran[name] = output
            if output.status and not self.goes_on:
                break
        return "".join(f"{line}\n" for line in self.lines(ran, clock, **options))


CONSOLE = System("no CI system", console, weight=2)
GH_RUN_VIEW = System("gh run view", gh_run_view)
SYSTEMS = (
    CONSOLE,
    GH_RUN_VIEW,
    System("GitHub Actions", actions, weight=3),
    System("GitLab", gitlab, goes_on=False),
    System("Jenkins", jenkins, goes_on=False),
    System("Jenkins with catchError", jenkins_catching_errors),
    System("Azure", azure),
    System("Travis", travis),
    System("BuildKit", buildkit, goes_on=False),
    System("BuildKit in GitHub Actions", buildkit_in_actions, goes_on=False),
)
