"""Makes the calls that EasyBuild 4.9 and 5.0 make to a file of hooks, in the same order.

Usage: easybuild_session.py HOOKS_FILE NAME:ENDING..., where an ending is ok, fails, fails-on (as
with a test report, when later builds still run), crashes, cancelled or dry.
"""

import os
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

KNOWN = {"start", "pre_fetch", "post_fetch", "post_build_and_install_loop", "end", "fail", "cancel"}
hooks = {
    name[: -len("_hook")]: hook
    for name, hook in runpy.run_path(sys.argv[1]).items()
    if name.endswith("_hook")
}
assert hooks.keys() <= KNOWN, "EasyBuild refuses a hook that it does not know"


def run_hook(name, *arguments):
    if name in hooks:
        hooks[name](*arguments)


run_hook("start")
for name, ending in (argument.split(":") for argument in sys.argv[2:]):
    log = Path(f"easybuild-{name}.log").absolute()
    log.write_text("== fetching files...\n")
    os.environ.clear()
    toolchain = {"name": "foss", "version": "2023a"}
    run_hook(
        "pre_fetch",
        SimpleNamespace(
            name=name,
            version="1.0",
            cfg={"toolchain": toolchain},
            logfile=str(log),
            dry_run=ending == "dry",
        ),
    )
    with log.open("a") as text:
        text.write(
            "== building...\n"
            + ("" if ending == "ok" else "kiln.c:7:3: error: 'heat' undeclared\n")
        )
    if ending == "ok":
        # To another file system, as an installation usually is.
        Path(f"installed-{name}.log").write_text(log.read_text())
        log.unlink()
    elif ending in ("fails", "cancelled"):
        run_hook("fail" if ending == "fails" else "cancel", Exception())
        sys.exit(1)
    elif ending == "crashes":
        raise AttributeError
run_hook("post_build_and_install_loop", [])
run_hook("end")
