"""Makes the calls that EasyBuild 4.9 and 5.2 make to a file of hooks, in the same order.

Usage: easybuild_session.py HOOKS_FILE NAME:ENDING..., where an ending is ok, fails, fails-on (as
with a test report, when later builds still run), crashes, cancelled, terminated, dry, stopped (as
with --stop) or invalid (before the build starts).
"""

import os
import runpy
import signal
import sys
from pathlib import Path
from types import SimpleNamespace

KNOWN = {"parse", "pre_fetch", "post_build_and_install_loop", "end", "fail", "cancel"}
sys.modules["easybuild.tools.config"] = SimpleNamespace(build_option=lambda name: None)
sys.modules["easybuild.framework.easyconfig.parser"] = SimpleNamespace(EasyConfigParser=None)
hooks = {
    name[: -len("_hook")]: hook
    for name, hook in runpy.run_path(sys.argv[1]).items()
    if name.endswith("_hook")
}
assert hooks.keys() <= KNOWN, "EasyBuild refuses a hook that it does not know"


class EasyConfig(dict):
    path = None


def run_hook(name, *arguments):
    if name in hooks:
        hooks[name](*arguments)


def give_up(hook, error):
    run_hook(hook, error)
    sys.exit(1)


for name, ending in (argument.split(":") for argument in sys.argv[2:]):
    toolchain = {"name": "foss", "version": "2023a"}
    stop = "configure" if ending == "stopped" else None
    easyconfig = EasyConfig(name=name, version="1.0", toolchain=toolchain, stop=stop)
    easyconfig.path = f"/site/{name}.eb"
    run_hook("parse", easyconfig)
    if ending == "invalid":
        reason = "One or more OS dependencies were not found: [('clay-dev',)]"
        give_up("fail", Exception(f"Failed to process easyconfig {easyconfig.path}: {reason}"))

    log = Path(f"easybuild-{name}.log").absolute()
    log.write_text("== fetching files...\n")
    os.environ.clear()
    run_hook(
        "pre_fetch",
        SimpleNamespace(cfg=easyconfig, logfile=str(log), dry_run=ending == "dry", skip=None),
    )
    with log.open("a") as text:
        text.write("== building...\n")
        if ending.startswith("fails"):
            text.write("kiln.c:7:3: error: 'heat' undeclared\n")
            entry = "== 2026-01-31 08:15:00,000 easyblock.py:313 INFO"
            text.write(f"{entry} Closing log for application name {name} version 1.0\n")
    if ending in ("ok", "stopped"):
        # To another file system, as an installation usually is.
        Path(f"installed-{name}.log").write_text(log.read_text())
        log.unlink()
    elif ending == "fails":
        give_up("fail", Exception(f"Installation of {name}.eb failed: shell command failed"))
    elif ending == "cancelled":
        give_up("cancel", KeyboardInterrupt())
    elif ending == "terminated":
        sys.exit(signal.SIGTERM)
    elif ending == "crashes":
        raise AttributeError
run_hook("post_build_and_install_loop", [])
run_hook("end")
