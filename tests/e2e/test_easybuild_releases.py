"""The hook inside real releases of EasyBuild, which `scripts/soak easybuild=FOLDER` names."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from harness import ROOT, eventually, faultline

FOLDER = os.environ.get("RELEASES_OF_EASYBUILD")
RELEASES = sorted(Path(FOLDER).glob("easybuild-*.tar.*")) if FOLDER else []
assert RELEASES or not FOLDER, f"{FOLDER} has no easybuild-VERSION.tar.xz"

WORKS = "int main(void) { return 0; }\n"
NEEDS_HEADER = "#include <legacy.h>\n" + WORKS
EASYBLOCK = """\
from easybuild.easyblocks.generic.binary import Binary
from easybuild.tools.build_log import EasyBuildError

class Faulty(Binary):
    def post_init(self):
        if self.name != "kiln":
            raise EasyBuildError("No licence server is set")
        super().post_init()

    def build_step(self):
        return {}["glaze"]
"""


@pytest.fixture(scope="module", params=RELEASES, ids=lambda archive: archive.name)
def release(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    subprocess.run(["tar", "-xf", request.param, "-C", folder], check=True)
    return folder


class Site:
    """A folder of easyconfigs, with an old toolchain that has legacy.h and a new one without."""

    def __init__(self, release, server):
        self.server = server
        self.folder = Path.cwd()
        self.command = [
            release / "framework/eb",
            "--allow-use-as-root-and-accept-consequences",
            f"--hooks={ROOT}/integrations/easybuild/faultline_hooks.py",
            "--disable-rpath",
            *(f"--{name}={self.folder}" for name in ("prefix", "sourcepath", "robot-paths")),
            f"--tmpdir={self.folder}/tmp",
        ]
        self.variables = {
            "PYTHONPATH": f"{release}/framework:{release}/easyblocks",
            "EB_PYTHON": sys.executable,
            "LMOD_CMD": os.environ.get("LMOD_CMD", "/usr/share/lmod/lmod/libexec/lmod"),
            "HOME": str(self.folder),
            "FAULTLINE_SERVER": server.url,
        }
        Path("legacy").mkdir()
        Path("legacy/legacy.h").touch()
        Path("modules/all/GCCcore").mkdir(parents=True)
        for version, headers in (("12.3.0", "legacy"), ("13.3.0", "none")):
            Path(f"modules/all/GCCcore/{version}.lua").write_text(
                f'setenv("EBROOTGCCCORE", "/usr")\nsetenv("EBVERSIONGCCCORE", "{version}")\n'
                f'prepend_path("C_INCLUDE_PATH", "{self.folder}/{headers}")\n'
            )

    def package(self, name, source=WORKS, compiler="12.3.0", **parameters):
        """Writes an easyconfig and its source, and returns the easyconfig's name."""
        Path(f"{name}.c").write_text(source)
        parameters = {
            "easyblock": "Binary",
            "name": name,
            "version": "1.0",
            "homepage": "https://example.org",
            "description": name,
            "toolchain": {"name": "GCCcore", "version": compiler},
            "sources": [f"{name}.c"],
            "install_cmd": f"$CC -o %(installdir)s/{name} {name}.c",
            "sanity_check_paths": {"files": [name], "dirs": []},
        } | parameters
        file = f"{name}-1.0-GCCcore-{compiler}.eb"
        Path(file).write_text("".join(f"{key} = {value!r}\n" for key, value in parameters.items()))
        return file

    def start(self, *arguments):
        return subprocess.Popen(
            [*self.command, *arguments],
            env=os.environ | self.variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def eb(self, *arguments):
        output, _ = self.start(*arguments).communicate(timeout=600)
        print(output[-1500:])
        assert "was not posted" not in output
        return output

    def posted(self):
        """The software, the outcome and the cause of each build, oldest first."""
        return [
            (run["job"], run["outcome"], run["cause"] and run["cause"]["message"].split("\n")[0])
            for run in reversed(self.server.get("/runs")["items"])
        ]


@pytest.fixture
def site(release, server):
    return Site(release, server)


# A test report makes every release go on after a failure.
KEEP_GOING = "--dump-test-report=report.md"


def test_what_broke_with_the_new_toolchain(site, server):
    sources = {"kiln": NEEDS_HEADER, "glaze": "\n\n" + NEEDS_HEADER, "wheel": WORKS}
    old = [site.package(name, source) for name, source in sources.items()]
    site.eb(*old)
    new = [site.package(name, source, "13.3.0") for name, source in sources.items()]
    site.eb(*new, site.package("clay", "int main(void) { return heat; }\n", "13.3.0"), KEEP_GOING)

    answer = server.get("/toolchains?toolchain=GCCcore-13.3.0")
    counts = [(each["name"], each["packages"], each["failed"]) for each in answer["toolchains"]]
    assert counts == [("GCCcore-13.3.0", 4, 3), ("GCCcore-12.3.0", 3, 0)]
    header, other = answer["problems"]
    assert header["failures"] == 2 and "legacy.h: No such file" in header["title"]
    assert other["failures"] == 1 and "undeclared" in other["title"]
    assert [(item["software"], bool(item["passes_with"])) for item in answer["items"]] == [
        ("glaze", True),
        ("kiln", True),
        ("clay", False),
    ]

    site.eb(site.package("kiln", WORKS, "13.3.0"))
    assert {item["software"] for item in server.get("/toolchains")["items"]} == {"glaze", "clay"}


def test_the_token_is_in_no_file_that_easybuild_writes(site, server):
    token = faultline("token", "create", "--server", server.url, "--scope", "read,ingest").strip()
    Path("token").touch(mode=0o600)
    Path("token").write_text(token + "\n")
    site.variables["FAULTLINE_TOKEN_FILE"] = "token"
    output = site.eb(site.package("kiln"), site.package("clay", "?"), "--debug", KEEP_GOING)
    assert "faultline: " not in output
    assert server.request("GET", "/api/v1/runs/2", token=token).status == 200
    files = [path for path in Path().rglob("*") if path.is_file()]
    assert any(path.name.endswith("test_report.md") for path in files)
    assert [path.name for path in files if token.encode() in path.read_bytes()] == ["token"]


def test_a_partial_build_is_no_pass(site):
    broken = site.package("clay", "?")
    for option in ("--fetch", "--stop=configure", "--extended-dry-run", "--module-only"):
        site.eb(broken, option)
    assert site.posted() == []
    site.eb(site.package("kiln"))
    site.eb(site.package("kiln", "?"), "--skip", "--rebuild")
    site.eb(site.package("glaze", checksums=["0" * 64]), "--stop=configure")
    assert [run[:2] for run in site.posted()] == [("kiln", "passed"), ("glaze", "failed")]


def test_failures_before_the_fetch_step(site, server):
    lacking = {"osdependencies": ["no-such-package"]}
    site.eb(site.package("kiln", versionsuffix="-for-%(version)s", **lacking))
    site.eb(site.package("glaze", **lacking), "--try-toolchain=GCCcore,13.3.0")
    site.eb(site.package("clay", easyblock="NoSuchEasyblock"))
    needy = site.package("wheel", dependencies=[("absent", "2.0")])
    site.eb(needy, "--robot", "--dry-run")
    site.eb(needy, site.package("bystander"), "--robot")

    reasons = {
        "kiln": "One or more OS dependencies were not found",
        "glaze": "One or more OS dependencies were not found",
        "clay": "Failed to obtain class for NoSuchEasyblock",
        "wheel": "Missing dependencies: absent/2.0-GCCcore-12.3.0",
    }
    posted = site.posted()
    assert [run[:2] for run in posted] == [(name, "failed") for name in reasons]
    assert all(cause.startswith(reasons[name]) for name, _, cause in posted), posted
    failed = {item["software"]: item for item in server.get("/toolchains")["items"]}
    assert failed["kiln"]["problem"] == failed["glaze"]["problem"]
    assert failed["glaze"]["toolchain"] == "GCCcore-13.3.0"

    site.eb(site.package("kiln", versionsuffix="-for-%(version)s"))
    assert "kiln" not in {item["software"] for item in server.get("/toolchains")["items"]}


@pytest.mark.parametrize("options", [[], [KEEP_GOING]], ids=["stopping", "going on"])
def test_an_easyblock_that_crashes_or_refuses_to_start(site, options):
    Path("faulty.py").write_text(EASYBLOCK)
    for name in ("kiln", "door"):
        site.eb(site.package(name, easyblock="Faulty"), "--include-easyblocks=faulty.py", *options)
    assert site.posted() == [
        ("kiln", "failed", "KeyError: 'glaze'"),
        ("door", "failed", "No licence server is set"),
    ]


def test_a_package_that_another_process_is_building_has_not_failed(site):
    installed = f"{site.folder}/software/door/1.0-GCCcore-12.3.0"
    Path("software/.locks", installed.replace("/", "_") + ".lock").mkdir(parents=True)
    assert "already exists" in site.eb(site.package("door"))
    assert site.posted() == []


@pytest.mark.parametrize("sent", [signal.SIGTERM, signal.SIGINT], ids=lambda sent: sent.name)
def test_an_interrupted_build_is_not_posted(site, sent):
    slow = site.package("kiln", install_cmd=f"touch {site.folder}/started && sleep 300")
    process = site.start(site.package("clay"), slow)
    eventually(Path("started").exists, seconds=300)
    # A batch system and a terminal both signal every process of the job.
    os.killpg(process.pid, sent)
    process.communicate(timeout=60)
    assert site.posted() == [("clay", "passed", None)]
