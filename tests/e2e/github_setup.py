"""What the tests of the GitHub integration share."""

from collections.abc import Iterator
from typing import Any

import pytest
from harness import Server, eventually, faultline
from stand_in_github import SECRET, TOKEN, GitHub, deliver, minutes_ago, sha

Json = dict[str, Any]

PASSED = b"t.py::test_0 PASSED\nt.py::test_1 PASSED\n==== 2 passed in 1.00s ====\n"
BROKEN = "KeyError: 'rate'"
CANCELLED = b"##[error]The operation was canceled.\n"
MERGED = f"HEAD is now at 1a2b3c4 Merge {sha('x')} into {sha('base')}\n".encode()


def connect(stand_in: GitHub, monkeypatch: pytest.MonkeyPatch) -> Iterator[GitHub]:
    """Points faultline at the stand-in, and checks afterwards that no token left it."""
    monkeypatch.setenv("FAULTLINE_GITHUB_API", stand_in.api)
    monkeypatch.setenv("FAULTLINE_GITHUB_WEBHOOK_SECRET", SECRET)
    monkeypatch.setenv("FAULTLINE_GITHUB_COMMENTS", "true")
    monkeypatch.setenv("FAULTLINE_GITHUB_DELAY", "0")
    monkeypatch.setenv("FAULTLINE_PUBLIC_URL", "https://ci.example.com/faultline/")
    yield stand_in
    stand_in.close()
    assert not stand_in.tricks and not stand_in.storage.tricks
    assert all(
        request.path[1:].isdigit() and "Authorization" not in request.headers
        for request in stand_in.storage.requests
    )


@pytest.fixture
def github(monkeypatch: pytest.MonkeyPatch) -> Iterator[GitHub]:
    monkeypatch.setenv("FAULTLINE_GITHUB_TOKEN", TOKEN)
    yield from connect(GitHub(), monkeypatch)


def pull(github: GitHub, pr: int, commit: str = "", **more: Any) -> Json:
    """Adds a workflow run for a pull request."""
    return github.add_run(commit or f"pr{pr}", f"fix-{pr}", "pull_request", pr, **more)


def finish(server: Server, *jobs: Json) -> None:
    for job in jobs:
        assert deliver(server, "workflow_job", {"action": "completed", "workflow_job": job}) == 202


def settle(server: Server, *jobs: Json) -> None:
    """Finishes the jobs, and waits until no delivery is due within five minutes."""
    finish(server, *jobs)
    eventually(
        lambda: all(
            delivery["at"] > minutes_ago(-5)
            for delivery in server.get("/deliveries?state=pending")["items"]
        )
    )


def filed(runs: Json) -> list[tuple[Any, ...]]:
    return sorted(
        (run["branch"], run["pr"], run["job"], run["attempt"], run["outcome"])
        for run in runs["items"]
    )


def comment_on(github: GitHub, pr: int) -> str:
    """The pull request's one comment, or an empty string."""
    (body,) = [comment["body"] for comment in github.comments if comment["pr"] == pr] or [""]
    return body


def check(server: Server, pr: int, status: int) -> str:
    """What `faultline check` prints, given that it exits with `status`."""
    return faultline("check", "--server", server.url, "--pr", str(pr), status=status)
