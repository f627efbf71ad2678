"""Posts the log of each EasyBuild build to faultline: eb --hooks=faultline_hooks.py ...

EasyBuild has no hook that is called for a failed build in both 4 and 5. So a build is noted when
it starts, and posted when the next one does or EasyBuild ends. A failure before that start is
known only from EasyBuild's error message, which is then posted as the log.

It needs only Python 3.6.
"""

import atexit
import contextlib
import os
import platform
import re
import stat
import sys
import time
import urllib.parse
import urllib.request
from typing import Any, Dict, Iterable, Iterator, List, Optional, Set, Tuple

from easybuild.framework.easyconfig.parser import EasyConfigParser
from easybuild.tools.config import build_option

Fields = List[Tuple[str, str]]

# Read now, since EasyBuild changes the environment and the working directory as it builds.
SERVER = os.environ.get("FAULTLINE_SERVER", "").rstrip("/")
PROJECT = os.environ.get("FAULTLINE_PROJECT") or "easybuild"
PLATFORM = os.environ.get("FAULTLINE_PLATFORM") or platform.machine()
TOKEN_FILE = os.environ.get("FAULTLINE_TOKEN_FILE", "")
TOKEN_FILE = TOKEN_FILE and os.path.abspath(os.path.expanduser(TOKEN_FILE))
EXPOSED_TOKEN = os.environ.get("FAULTLINE_TOKEN", "")
TIMEOUT_SECONDS = 60
BLOCK_BYTES = 1 << 16


def warn(message: str) -> None:
    print(f"faultline: {message}", file=sys.stderr)


if EXPOSED_TOKEN:
    warn(
        "FAULTLINE_TOKEN is in the environment, which EasyBuild may copy into test reports that"
        " anyone can read. Revoke it, and name a file with a new one in FAULTLINE_TOKEN_FILE"
    )


@contextlib.contextmanager
def never_failing() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        warn(f"a build's log was not posted: {error}")


def read_token() -> str:
    token = EXPOSED_TOKEN
    if TOKEN_FILE:
        with open(TOKEN_FILE, encoding="utf-8-sig", errors="replace") as file:
            token = file.read()
            if os.fstat(file.fileno()).st_mode & stat.S_IROTH:
                warn(f"anyone can read {TOKEN_FILE}; chmod 600 it")
    token = token.strip()
    # Python's own complaint about a bad header would quote the token.
    if (token or TOKEN_FILE) and not re.fullmatch(r"[!-~]+", token):
        raise ValueError(f"{TOKEN_FILE or 'FAULTLINE_TOKEN'} must hold a token and nothing else")
    return token


def post(fields: Fields, outcome: str, log: Iterable[bytes]) -> None:
    if not SERVER:
        raise ValueError("FAULTLINE_SERVER is not set")
    query = urllib.parse.urlencode(fields + [("outcome", outcome)])
    request = urllib.request.Request(f"{SERVER}/api/v1/runs?{query}", data=log)
    token = read_token()
    if token:
        request.add_unredirected_header("Authorization", f"Bearer {token}")
    urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS).close()


def fields_of(easyconfig: Any, toolchain: Dict[str, str], file: str) -> Fields:
    """`easyconfig` is EasyBuild's object, or a dictionary of the same parameters."""
    labels = {
        "software": easyconfig["name"],
        "version": easyconfig["version"],
        "versionsuffix": easyconfig.get("versionsuffix"),
        "toolchain": "{name}-{version}".format(**toolchain).replace("system-system", "system"),
    }
    return [
        ("project", PROJECT),
        ("job", easyconfig["name"]),
        ("platform", PLATFORM),
        ("started_at", str(int(time.time()))),
        ("file", os.path.basename(file)),
    ] + [("label", f"{name}:{value}") for name, value in labels.items() if value]


def failure_line(reason: str) -> bytes:
    """The line with which EasyBuild's console reports a failed build."""
    return f"== FAILED: Installation ended unsuccessfully: {reason}\n".encode(errors="replace")


class Build:
    """A build that has reached its fetch step."""

    def __init__(self, easyblock: Any) -> None:
        self.easyblock = easyblock
        self.fields = fields_of(easyblock.cfg, easyblock.cfg["toolchain"], easyblock.logfile)
        # Held open, it can be read wherever EasyBuild moves it.
        self.path = os.path.abspath(easyblock.logfile)
        self.log = open(self.path, "rb")

    def has_succeeded(self) -> bool:
        """EasyBuild moves a log away if, and only if, it did all that it was asked to."""
        return not os.path.exists(self.path)

    def has_ended(self) -> bool:
        """False for a build that a signal or a crash cut short."""
        self.log.seek(max(0, os.fstat(self.log.fileno()).st_size - BLOCK_BYTES))
        return self.has_succeeded() or b" Closing log for application name " in self.log.read()

    def blocks(self) -> Iterator[bytes]:
        self.log.seek(0)
        yield from iter(lambda: self.log.read(BLOCK_BYTES), b"")

    def lines_of_crash(self, crash: str) -> Iterator[bytes]:
        """The crash replaces version 5's summary, which would otherwise be read as the cause."""
        self.log.seek(0)
        for line in self.log:
            if re.fullmatch(rb"== [\d :,-]+ build_log\.py:\d+ INFO Summary:\n", line):
                break
            yield line
        yield failure_line(crash)

    def post(self, error: Optional[BaseException]) -> None:
        if not self.has_succeeded():
            # The exception of an easyblock that crashed is in no log. Version 4 passes it on as
            # the text of a traceback.
            crash = "" if self.has_ended() or error is None else describe_crash(error)
            post(self.fields, "failed", self.lines_of_crash(crash) if crash else self.blocks())
        # With --fetch, --stop or --skip, success does not show that the software builds.
        elif not self.easyblock.cfg["stop"] and not self.easyblock.skip:
            post(self.fields, "passed", self.blocks())


def describe_crash(error: BaseException) -> str:
    text = message_of(error).strip()
    if text.startswith("Traceback "):
        return text.splitlines()[-1]
    return f"{type(error).__name__}: {text}"


def message_of(error: BaseException) -> str:
    """In version 4, `str` of an EasyBuildError is a quoted literal, and `msg` is plain."""
    return str(getattr(error, "msg", error))


unposted: List[Build] = []
# The easyconfigs that EasyBuild has read, by path.
parsed: Dict[str, Any] = {}
# The paths of those that have reached their fetch step.
begun: Set[str] = set()


def post_finished(error: Optional[BaseException] = None) -> None:
    while unposted:
        build = unposted.pop()
        with never_failing(), build.log:
            build.post(error)


def easyconfigs_failed_by(message: str) -> Iterator[Tuple[str, Any, str]]:
    """The path, the easyconfig and the reason for each that an error from EasyBuild is about."""
    unread = re.match(r"(?s).*Failed to process easyconfig (.+?): (.*)", message)
    if unread:
        path, reason = unread.groups()
        yield path, parsed.get(path) or read_parameters(path), reason
        return
    # In version 4 the reason is a quoted literal in brackets.
    unbuilt = re.match(r"(?s)Installation of (.+?) failed: (.*)", message) or re.match(
        r"""(?s)Build of (.+?) failed \(err: ['"]?(.*?)['"]?\)$""", message
    )
    missing = re.match(r"Missing dependencies: (.+?)(?: \(|$)", message)
    for path, easyconfig in parsed.items():
        if unbuilt and os.path.basename(unbuilt[1]) == os.path.basename(path):
            yield path, easyconfig, unbuilt[2]
            return
        if missing:
            needed = {dependency["full_mod_name"] for dependency in easyconfig.all_dependencies}
            own = ", ".join(sorted(needed.intersection(missing[1].split(", "))))
            if own:
                yield path, easyconfig, f"Missing dependencies: {own}"


def read_parameters(path: str) -> Any:
    """For an easyconfig that EasyBuild gave up on before it called `parse_hook`."""
    parameters = EasyConfigParser(path).get_config_dict(validate=False)
    # Under another name than its later builds have, the package would stay failed for ever.
    if "%(" in parameters.get("versionsuffix", ""):
        raise ValueError(f"the versionsuffix of {path} cannot be worked out")
    return parameters


def intended_toolchain(easyconfig: Any) -> Dict[str, str]:
    """With --try-toolchain, EasyBuild checks the original easyconfig before it makes another."""
    toolchain = dict(easyconfig["toolchain"])
    first_named = next(iter(parsed.values()), easyconfig)
    if toolchain == first_named["toolchain"]:
        tried = build_option("build_specs") or {}
        for part in ("name", "version"):
            toolchain[part] = tried.get(f"toolchain_{part}", toolchain[part])
    return toolchain


def post_early_failure(path: str, easyconfig: Any, reason: str) -> None:
    # --dep-graph, --check-conflicts and --new-pr set `retain_all_deps`.
    idle = ("dry_run", "extended_dry_run", "retain_all_deps", "module_only", "sanity_check_only")
    if path in begun or any(build_option(option) for option in idle):
        return
    reason = re.sub(r"^build failed \(first \d+ chars\): ", "", reason)
    # The process that holds the lock is building this package, and will post how that ends.
    if not reason.startswith(("Lock ", "Maximum wait time for lock ")):
        fields = fields_of(easyconfig, intended_toolchain(easyconfig), path)
        post(fields, "failed", [failure_line(reason)])


def parse_hook(easyconfig: Any, *args: Any, **kwargs: Any) -> None:
    if easyconfig.path:
        parsed.setdefault(easyconfig.path, easyconfig)


def pre_fetch_hook(easyblock: Any, *args: Any, **kwargs: Any) -> None:
    post_finished()
    with never_failing():
        begun.add(easyblock.cfg.path)
        if not easyblock.dry_run:
            unposted.append(Build(easyblock))


def post_build_and_install_loop_hook(results: Any, *args: Any, **kwargs: Any) -> None:
    """Only with --keep-going or a test report does EasyBuild get here after a failure."""
    post_finished(results[-1][1].get("err") if results else None)
    for entry, result in results:
        if "err" in result:
            with never_failing():
                post_early_failure(entry["ec"].path, entry["ec"], message_of(result["err"]))


def end_hook(*args: Any, **kwargs: Any) -> None:
    post_finished()


def fail_hook(error: Optional[BaseException] = None, *args: Any, **kwargs: Any) -> None:
    post_finished(error)
    with never_failing():
        for failure in easyconfigs_failed_by(message_of(error) if error else ""):
            post_early_failure(*failure)


def cancel_hook(*args: Any, **kwargs: Any) -> None:
    """A build that was interrupted neither passed nor failed."""
    if unposted and not unposted[-1].has_ended():
        unposted.pop().log.close()
    post_finished()


@atexit.register
def on_exit() -> None:
    """No hook is called after SIGTERM, and none that version 4 knows after a crash."""
    crash = getattr(sys, "last_value", None)
    if crash is None:
        cancel_hook()
    else:
        post_finished(crash)
