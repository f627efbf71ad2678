"""Owners, from a real git checkout with a real pytest suite in a subfolder of it."""

import base64
import json
import random
import subprocess
from pathlib import Path

import pytest
from github_setup import PASSED, comment_on, pull, settle
from harness import failing_log, faultline, pytest_output
from stand_in import Reply, StandIn
from stand_in_github import FORBIDDEN

CODEOWNERS = "* @octo/all\n/tests/ @octo/root\n/api/tests/ @octo/qa\n/api/shop/ @octo/pay @ada\n"
FILES = {
    ".github/CODEOWNERS": CODEOWNERS,
    "CODEOWNERS": "* @octo/overruled\n",
    "api/shop/prices.py": "def rate():\n    return {}['rate']\n",
    "api/tests/test_cart.py": "from shop.prices import rate\ndef test_total():\n    rate()\n",
    "api/tests/test_stock.py": "def test_count():\n    assert 'shelf' == 'crate'\n",
    "api/tests/test_twice.py": "def test_it():\n    raise OSError('the printer has no paper')\n",
    "tests/test_twice.py": "",
}
EXPECTED = {"KeyError": ["@octo/pay", "@ada"], "AssertionError": ["@octo/qa"], "OSError": []}


def check_out(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    subprocess.run("git init -q && git add -f -- .", shell=True, check=True)


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("suite"))
        patch.delenv("PYTEST_ADDOPTS", raising=False)
        check_out(FILES)
        patch.chdir("api")
        return pytest_output("-v", "--rootdir=.", "tests")


def owners_by_error(items):
    return {item["title"].split(":")[0]: item["ownership"]["owners"] for item in items}


def test_triage_finds_owners_in_the_checkout(log, monkeypatch):
    def problems(*options):
        return json.loads(faultline("triage", "--json", *options, "-", stdin=log))["problems"]

    assert [problem["ownership"] for problem in problems()] == [None] * 3
    check_out(FILES)
    monkeypatch.chdir("api")
    assert owners_by_error(problems()) == EXPECTED
    assert [problem["ownership"] for problem in problems("--no-owners")] == [None] * 3
    assert (
        "Owners: @octo/pay, @ada. The error is in api/shop/prices.py, which line 4 of CODEOWNERS"
        in faultline("triage", "-", stdin=log)
    )
    assert "Owner: `@octo/qa`. " in faultline("triage", "--markdown", "-", stdin=log)

    Path("../.github/CODEOWNERS").write_text(CODEOWNERS, encoding="utf-16")
    assert [problem["ownership"] for problem in problems()] == [None] * 3
    assert "UTF-16" in faultline("owners", "upload", status=2)


def test_stored_problems_and_tests_are_filtered_and_assigned(log, server, monkeypatch):
    monkeypatch.setenv("FAULTLINE_SERVER", server.url)
    check_out(FILES)
    server.post(log, "branch=main&commit=c1&job=unit")
    assert "has no CODEOWNERS" in faultline("owners", "show", status=2)
    assert "4 rules" in faultline("owners", "upload")

    def owned_by(owner):
        overview = server.get(f"/overview?owner={owner}")
        lists = [overview[name] for name in ("problems", "broken", "new", "largest")]
        lists += [
            server.get(f"/overview/{name}?owner={owner}&job=unit")["items"]
            for name in ("new", "largest")
        ]
        lists += [server.get(f"/overview?owner={owner}&job=unit")["largest"]]
        first, *others = map(owners_by_error, lists)
        assert others == [first] * len(others)
        return first

    assert owned_by("") == EXPECTED
    assert list(owned_by("Octo/Pay")) == ["KeyError"]
    assert list(owned_by("none")) == ["OSError"]
    assert server.curl("/overview?owner=a%20b")[0] == 400
    page = server.get("/overview/largest?owner=@ada&limit=1")
    assert len(page["items"]) == 1 and page["next"] is None

    cluster = faultline("owners", "broken", "none").split()[1]
    assert "whose owners differ" in faultline("cluster", cluster)
    assert "an owner is" in faultline("decide", cluster, "assign", "<b>", status=2)
    decision = json.loads(faultline("decide", "--json", "--by", "lead", cluster, "assign", "bo"))
    assert "Owner: @bo. Assigned by lead" in faultline("owners", "broken", "@bo")
    assert "@bo" in server.get("/projects")["items"][0]["owners"]
    faultline("undo", str(decision["id"]))
    assert owned_by("@bo") == {}
    assert "Owner: @octo/qa." in faultline("check", "--commit", "c1", status=1)

    passed = b"tests/test_cart.py::test_total PASSED\n==== 1 passed in 1.00s ====\n"
    server.post(passed, "branch=main&commit=c1&job=unit&attempt=2")
    assert "test_total" in faultline("owners", "flaky", "@octo/qa")
    assert faultline("owners", "flaky", "@ada").startswith("There are none in this project.")
    assert "The test is in api/tests/test_cart.py" in faultline("history", "test_total")


def test_an_upload_replaces_the_last_unless_it_is_bad(server, monkeypatch):
    monkeypatch.setenv("FAULTLINE_SERVER", server.url)
    for owner in ("@first", "@second"):
        text = f"/src/pay/ {owner}\r\n*.[ch] @c\r\n".encode()
        assert "Line 2 is skipped" in faultline("owners", "upload", "-", stdin=text)
        assert owner in faultline("owners", "show", "src/pay/card.py:12")
    for body in (
        b"not an owners file",
        b'{"files": []}',
        b'{"codeowners": "", "files": [1]}',
        b"{",
    ):
        assert server.curl("/owners", body=body)[0] == 400
    assert server.curl("/owners", body=b"#" * (3 << 20))[0] == 413
    assert server.get("/owners")["owners"] == ["@second"]
    assert server.curl("/owners?project=other")[0] == 404
    faultline("owners", "remove")
    assert server.curl("/owners")[0] == 404


def test_patterns_match_as_git_matches_them(server):
    """Apart from a final "/*", which GitHub does not apply to subfolders."""
    rng = random.Random(1)
    paths = sorted(
        {
            "/".join([*rng.choices("ab", k=rng.randrange(4)), rng.choice(["c", "a.c"])])
            for _ in range(40)
        }
    )
    check_out(dict.fromkeys(paths, ""))
    for _ in range(40):
        globs = rng.choices(["a", "b", "c", "*", "**", "*.c", "a*", "?"], k=rng.randint(1, 3))
        pattern = rng.choice(["", "/"]) + "/".join(globs) + rng.choice(["", "", "/"])
        if pattern.endswith("/*"):
            continue
        by_git = subprocess.check_output(["git", "ls-files", "-ci", "-x", pattern], text=True)
        server.request("POST", "/api/v1/owners", f"{pattern} @a".encode())
        lookup = "/api/v1/owners/lookup?path=/github/workspace/"
        owned = [path for path in paths if b"@a" in server.request("GET", lookup + path).body]
        assert owned == [path for path in by_git.split() if path in paths], pattern


def offer_owners(github, text, is_large=False, is_cut=False):
    content = {"content": base64.encodebytes(text.encode()).decode(), "encoding": "base64"}
    file = {"type": "file", "size": len(text), "sha": "b10b"} | content
    if is_large:
        file |= {"content": "", "encoding": "none"}
        github.once("GET .*/git/blobs/b10b", Reply(body=content))
    github.once("GET .*/contents/docs/CODEOWNERS", Reply(body=file))
    tree = [{"type": "blob", "path": name} for name in FILES] + [{"type": "tree", "path": "api"}]
    github.once("GET .*/git/trees/HEAD", Reply(body={"tree": tree, "truncated": is_cut}))


def end_trunk_job(github, server, commit, log=PASSED):
    conclusion = "success" if log == PASSED else "failure"
    settle(server, github.add_job(github.add_run(commit), "unit", conclusion, log))


def test_the_webhook_fetches_owners_and_the_comment_names_them(github, server, log):
    offer_owners(github, CODEOWNERS)
    end_trunk_job(github, server, "c1")
    end_trunk_job(github, server, "moved on")
    assert sum("/git/trees" in request.path for request in github.requests) == 1
    assert server.get("/owners?project=octo/shop")["file_count"] == len(FILES)
    settle(server, github.add_job(pull(github, 7), "unit", "failure", log))
    assert "  - Owners: `@octo/pay`, `@ada`. The error is in" in comment_on(github, 7)

    server.restart("--github-mention-owners")
    quarantine = "/quarantines?project=octo/shop&test=test_count&reason=races"
    assert server.curl(quarantine, "-XPOST")[0] == 201
    settle(server, github.add_job(pull(github, 8), "unit", "failure", log))
    assert "Owners: @octo/pay, @ada. " in comment_on(github, 8)
    assert "Owner: `@octo/qa`. " in comment_on(github, 8).split("Excused")[1]


def test_a_fetch_follows_the_repository(github, server):
    def status_after(commit):
        server.restart()
        end_trunk_job(github, server, commit)
        assert not server.get("/deliveries?state=failed")["items"]
        return server.curl("/owners?project=octo/shop")[0]

    offer_owners(github, "* @a", is_large=True, is_cut=True)
    assert status_after("c1") == 200
    stored = server.get("/owners?project=octo/shop")
    assert (stored["owners"], stored["file_count"], stored["fetched"]) == (["@a"], 0, True)
    github.once("GET .*/contents/", FORBIDDEN)
    assert status_after("c2") == 200
    assert status_after("c3") == 404
    server.curl("/owners?project=octo/shop", body=b"* @uploaded")
    assert status_after("c4") == 200


def test_chat_notices_go_to_the_owners_webhooks(log, server, monkeypatch, request):
    chat = StandIn()
    request.addfinalizer(chat.close)
    monkeypatch.setenv("FAULTLINE_NOTIFY_OWNERS", "octo=https://example.com/secret")
    refusal = faultline("serve", "--db", "other.db", status=2)
    assert "entry 1" in refusal and "secret" not in refusal

    hooks = {"@Octo/pay": "/pay", "@ada": "/pay", "@octo/qa": "/qa"}
    routes = "\n".join(f"{owner}={chat.url}{path}" for owner, path in hooks.items())
    monkeypatch.setenv("FAULTLINE_NOTIFY_OWNERS", routes)
    monkeypatch.setenv("FAULTLINE_NOTIFY_URL", chat.url + "/rest")
    server.restart()
    check_out(FILES)
    faultline("owners", "upload", "--server", server.url)
    chat.once("POST /qa", Reply(500))
    for commit in ("c1", "c2"):
        server.post(log, f"branch=main&commit={commit}")
    settle(server)
    assert sorted(each.path for each in chat.requests) == ["/pay", "/qa", "/qa", "/rest"]
    texts = {each.path: json.loads(each.body)["text"] for each in chat.requests}
    assert texts["/pay"].startswith("New") and "owned by `@octo/pay, @ada`" in texts["/pay"]
    assert "OSError" in texts["/rest"] and "owned by" not in texts["/rest"]

    monkeypatch.delenv("FAULTLINE_NOTIFY_URL")
    server.restart()
    server.post(failing_log("EOFError: nobody owns this"), "branch=main&commit=c3")
    settle(server)
    assert len(chat.requests) == 4
