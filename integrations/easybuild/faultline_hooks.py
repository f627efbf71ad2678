"""Posts the log of each EasyBuild build to faultline: eb --hooks=faultline_hooks.py ...

EasyBuild has no hook that is called for a failed build in both 4 and 5. So a build is noted when
it starts, and posted when the next one does or EasyBuild ends. It needs only Python 3.6.
"""

import atexit
import contextlib
import os
import platform
import sys
import time
import urllib.parse
import urllib.request
from typing import Any, Iterator, List

# Read now, since EasyBuild changes the environment as it builds.
SERVER = os.environ.get("FAULTLINE_SERVER", "").rstrip("/")
TOKEN = os.environ.get("FAULTLINE_TOKEN", "").strip()
PROJECT = os.environ.get("FAULTLINE_PROJECT", "easybuild")
TIMEOUT_SECONDS = 60


class Build:
    def __init__(self, easyblock: Any) -> None:
        toolchain = easyblock.cfg["toolchain"]
        toolchain_name = "{name}-{version}".format(**toolchain)
        self.fields = [
            ("project", PROJECT),
            ("job", easyblock.name),
            ("platform", platform.machine()),
            ("started_at", str(int(time.time()))),
            ("file", os.path.basename(easyblock.logfile)),
            ("label", f"software:{easyblock.name}"),
            ("label", f"version:{easyblock.version}"),
            ("label", "toolchain:" + toolchain_name.replace("system-system", "system")),
        ]
        # Held open, it can be read wherever EasyBuild moves it.
        self.path = os.path.abspath(easyblock.logfile)
        self.log = open(self.path, "rb")

    def post(self) -> None:
        # EasyBuild moves a log into the installation if, and only if, the build succeeded.
        outcome = "failed" if os.path.exists(self.path) else "passed"
        query = urllib.parse.urlencode(self.fields + [("outcome", outcome)])
        request = urllib.request.Request(f"{SERVER}/api/v1/runs?{query}", data=self.log)
        if TOKEN:
            request.add_unredirected_header("Authorization", f"Bearer {TOKEN}")
        urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS).close()


unposted: List[Build] = []


@contextlib.contextmanager
def never_failing() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        print(f"faultline: a build's log was not posted: {error}", file=sys.stderr)


@atexit.register  # for a crash, which EasyBuild 4 has no hook for
def post_finished() -> None:
    while unposted:
        build = unposted.pop()
        with never_failing(), build.log:
            build.post()


def pre_fetch_hook(easyblock: Any, *args: Any, **kwargs: Any) -> None:
    post_finished()
    with never_failing():
        if not SERVER:
            raise ValueError("FAULTLINE_SERVER is not set")
        if not easyblock.dry_run:
            unposted.append(Build(easyblock))


def end_hook(*args: Any, **kwargs: Any) -> None:
    post_finished()


def fail_hook(*args: Any, **kwargs: Any) -> None:
    post_finished()


def cancel_hook(*args: Any, **kwargs: Any) -> None:
    """A build that was interrupted neither passed nor failed."""
    while unposted:
        unposted.pop().log.close()
