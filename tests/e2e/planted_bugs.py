"""Makes histories of real Python projects, from Debian's packages, in which one commit has a bug.

Every commit, guilty or not, edits a line drawn from the same list: the places in the project's
functions where a bug could be planted. It then edits up to two more lines, of the source, the tests
or the documentation. So neither a commit's size nor the kind of its files gives the culprit away.
"""

import ast
import json
import os
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

COMMITS_IN_RANGE = 8


@dataclass(frozen=True)
class Project:
    """Debian's package is python3-`name`. `code` and `tests` are folders of its modules."""

    name: str
    code: str
    tests: str
    trials: int = 0


@dataclass(frozen=True)
class Site:
    """A place for a bug: the bytes from `start` to `end` of a line, and what would replace them."""

    path: Path
    line: int
    start: int
    end: int
    bug: str


def git(folder, *arguments):
    identity = ["-c", "user.name=Tester", "-c", "user.email=tester@example.com"]
    return subprocess.check_output(["git", "-C", folder, *identity, *arguments], text=True).strip()


def download(project, root):
    """Unpacks Debian's package, without installing it, and moves its modules to `root`."""
    with tempfile.TemporaryDirectory(dir=root.parent) as folder:
        apt = ["apt-get", "download", "--quiet=2", "-o", "APT::Sandbox::User=root"]
        subprocess.check_call([*apt, f"python3-{project.name}"], cwd=folder)
        subprocess.check_call(["dpkg-deb", "--extract", *Path(folder).glob("*.deb"), folder])
        Path(folder, "usr/lib/python3/dist-packages").rename(root)
    (root / "README.md").write_text(f"# {project.name}\n")


SWAPS = {
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Is: ast.IsNot,
    ast.IsNot: ast.Is,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.And: ast.Or,
    ast.Or: ast.And,
}


def bug_for(node):
    """The node's text with a mistake in it, as mutation testing makes them; or None."""
    match node:
        case ast.Compare(left, [op], right):
            return ast.unparse(ast.Compare(left, [SWAPS[type(op)]()], right))
        case ast.BinOp(left, op, right) if type(op) in SWAPS:
            return ast.unparse(ast.BinOp(left, SWAPS[type(op)](), right))
        case ast.BoolOp(op, values):
            return ast.unparse(ast.BoolOp(SWAPS[type(op)](), values))
        case ast.UnaryOp(ast.Not(), operand):
            return ast.unparse(operand)
        case ast.Constant(bool(value)):
            return str(not value)
        case ast.Constant(int(value)):
            return str(value + 1)
        case ast.Call(function, [first, second, *rest], keywords):
            return ast.unparse(ast.Call(function, [second, first, *rest], keywords))
        case ast.Return(value) if value:
            return "return None"
        case ast.Expr(ast.Call()) | ast.AugAssign():
            return "pass"
    return None


def sites_in(path):
    source = path.read_bytes()
    tree, lines = ast.parse(source), source.split(b"\n")
    # Python before 3.12 gives no true positions inside an f-string, and a comment cannot be added
    # to a line that a string or a backslash continues.
    unfit = {number for number, line in enumerate(lines, 1) if line.rstrip().endswith(b"\\")}
    for node in ast.walk(tree):
        is_long = isinstance(node, ast.Constant) and node.end_lineno > node.lineno
        if is_long or isinstance(node, ast.JoinedStr):
            unfit.update(range(node.lineno, node.end_lineno + 1))
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    sites = {
        Site(path, node.lineno, node.col_offset, node.end_col_offset, bug): None
        for function in functions
        for node in ast.walk(function)
        if (bug := bug_for(node)) and node.lineno == node.end_lineno and node.lineno not in unfit
    }
    return list(sites)


class Planter:
    def __init__(self, project, folder):
        self.project = project
        self.root = folder / project.name
        if not self.root.exists():
            folder.mkdir(parents=True, exist_ok=True)
            download(project, self.root)
            git(self.root, "init", "--quiet")
            git(self.root, "add", "--all")
            git(self.root, "commit", "--quiet", "--message", "Import the release")
            git(self.root, "tag", "release")
        git(self.root, "checkout", "--quiet", "--force", "--detach", "release")
        tests = sorted((self.root / project.tests).rglob("*.py"))
        modules = sorted((self.root / project.code).rglob("*.py"))
        code = [path for path in modules if not {"test", "tests"} & set(path.parts[-4:])]
        self.code_sites = [site for path in code for site in sites_in(path)]
        self.test_sites = [site for path in tests for site in sites_in(path)]

    def run_suite(self):
        """pytest's exit status and output, or None if a bug makes it hang or run away."""
        settings = {"PYTHONDONTWRITEBYTECODE": "1", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        command = ["prlimit", "--cpu=10", "--as=1000000000", sys.executable, "-m", "pytest"]
        command += ["-p", "no:cacheprovider", "--maxfail=30", self.project.tests]
        try:
            done = subprocess.run(
                command, cwd=self.root, env=os.environ | settings, capture_output=True, timeout=30
            )
        except subprocess.TimeoutExpired:
            return None
        return None if done.returncode < 0 else (done.returncode, done.stdout + done.stderr)

    def write_history(self, chance):
        """Commits a range on top of the release. Returns its commits and the culprit's index."""
        git(self.root, "checkout", "--quiet", "--force", "--detach", "release")
        culprit = chance.randrange(COMMITS_IN_RANGE)
        files, commits = {}, []

        def edit(site, is_bug):
            # An entry stays at its index in the release, however many lines it comes to hold.
            lines = files.setdefault(site.path, site.path.read_bytes().split(b"\n"))
            line = lines[site.line - 1]
            if is_bug:
                line = line[: site.start] + site.bug.encode() + line[site.end :]
            else:
                line += b"  # checked" + chance.choice([b"", b"\n"])
            lines[site.line - 1] = line
            site.path.write_bytes(b"\n".join(lines))

        for index in range(COMMITS_IN_RANGE):
            edit(chance.choice(self.code_sites), is_bug=index == culprit)
            for _ in range(chance.randrange(3)):
                sites = chance.choice([self.code_sites, self.test_sites, None])
                if sites:
                    edit(chance.choice(sites), is_bug=False)
                else:
                    with (self.root / "README.md").open("a") as readme:
                        readme.write("\nA further remark.\n")
            git(self.root, "commit", "--quiet", "--all", "--allow-empty", "--message", "Edit")
            commits.append(git(self.root, "rev-parse", "HEAD"))
        return commits, culprit

    def trials(self, count):
        """Yields `count` histories whose bug fails the suite. They are kept for the next run."""
        good_log = self.root / ".git/good.log"
        if not good_log.exists():
            status, output = self.run_suite()
            assert status == 0, output.decode()[-2000:]
            good_log.write_bytes(output)
        for number in range(count):
            saved = self.root / f".git/trial-{number}.json"
            chance = random.Random(f"{self.project.name} {number}")
            while not saved.exists():
                commits, culprit = self.write_history(chance)
                status, output = self.run_suite() or (0, b"")
                if status != 0:
                    git(self.root, "tag", "--force", f"trial-{number}")
                    saved.with_suffix(".log").write_bytes(output)
                    saved.write_text(json.dumps({"bad": commits[-1], "culprit": commits[culprit]}))
            yield json.loads(saved.read_text()) | {
                "good": git(self.root, "rev-parse", "release"),
                "good_log": good_log,
                "bad_log": saved.with_suffix(".log"),
            }
