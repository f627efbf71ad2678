"""The stand-in GitHub as a GitHub App sees it: installation tokens and check runs."""

import base64
import json
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from stand_in import Reply, Request
from stand_in_github import FORBIDDEN, NOT_FOUND, GitHub, minutes_ago, sha

APP_ID = 4242
SLUG = "fault-finder"


def from_base64url(text: str) -> bytes:
    assert re.fullmatch(r"[\w-]+", text)
    return base64.urlsafe_b64decode(text + "==")


class GitHubWithApp(GitHub):
    def __init__(self, key: Path) -> None:
        super().__init__()
        self.key = key
        self.login = f"{SLUG}[bot]"
        self.is_installed = True
        self.token_minutes = 60
        self.tokens: list[str] = []  # only the last is accepted
        self.check_runs: list[dict[str, Any]] = []

    def accepts(self, token: str) -> bool:
        return [token] == self.tokens[-1:]

    def is_app(self, web_token: str) -> bool:
        message, _, signature = web_token.rpartition(".")
        header, claims = (json.loads(from_base64url(part)) for part in message.split("."))
        with tempfile.NamedTemporaryFile() as file:
            Path(file.name).write_bytes(from_base64url(signature))
            command = ["openssl", "dgst", "-sha256", "-prverify", self.key, "-signature", file.name]
            verified = subprocess.run(command, input=message.encode(), capture_output=True)
        return (
            verified.returncode == 0
            and (header["alg"], claims["iss"]) == ("RS256", APP_ID)
            and claims["iat"] <= time.time() < claims["exp"] <= time.time() + 600
        )

    def grant_token(self, request: Request) -> Reply:
        assert json.loads(request.body) == {"repositories": ["shop"]}
        self.tokens.append(f"installation-token-{len(self.tokens)}")
        return Reply(
            201, {"token": self.tokens[-1], "expires_at": minutes_ago(-self.token_minutes)}
        )

    def answer(self, request: Request) -> Reply:
        route = {
            "GET /app": lambda: Reply(body={"slug": SLUG}),
            "GET /repos/octo/shop/installation": lambda: (
                Reply(body={"id": 9}) if self.is_installed else NOT_FOUND
            ),
            "POST /app/installations/9/access_tokens": lambda: self.grant_token(request),
        }.get(f"{request.method} {request.path.removeprefix('/api/v3')}")
        if not route:
            return super().answer(request)
        if self.is_app(request.headers["Authorization"].removeprefix("Bearer ")):
            return route()
        return Reply(401, {"message": "A JSON web token could not be decoded"})

    def write_check_run(self, request: Request, number: int | None = None) -> Reply:
        fields = json.loads(request.body)
        output = fields.pop("output")
        if (
            len(output["annotations"]) > 50
            or len(output["summary"]) > 65_535
            or ("conclusion" in fields) != (fields["status"] == "completed")
        ):
            return Reply(422, {"message": "Validation Failed"})
        if number is None:
            number = len(self.check_runs)
            self.check_runs.append({"id": number, "app": {"slug": SLUG}, "annotations": []})
        check_run = self.check_runs[number]
        check_run["annotations"] += output.pop("annotations")  # an edit adds to them
        check_run |= fields | output
        return Reply(201, check_run)

    def check_runs_at(self, commit: str) -> list[dict[str, Any]]:
        return [one for one in self.check_runs if one["head_sha"] == commit]

    def latest_check(self, name: str) -> dict[str, Any]:
        return self.check_runs_at(sha(name))[-1]

    def routes(self, request: Request) -> dict[str, Callable[..., Reply]]:
        commit = request.path.split("/")[-2]
        return super().routes(request) | {
            "GET /user": lambda: FORBIDDEN,
            f"GET /commits/{commit}/check-runs": lambda: self.page(
                request, self.check_runs_at(commit)[-1:], "check_runs"
            ),
            "POST /check-runs": lambda: self.write_check_run(request),
            "PATCH /check-runs/N": lambda number: self.write_check_run(request, number),
        }
