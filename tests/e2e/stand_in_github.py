"""GitHub's REST API and webhooks as its docs describe them, for the repository octo/shop."""

import hashlib
import hmac
import json
import re
import time
from urllib.parse import urlencode

from stand_in import Reply, StandIn

TOKEN = "stand-in-token"
SECRET = "It's a Secret to Everybody"
REPOSITORY = {"id": 1, "full_name": "octo/shop"}
PAGE_SIZE = 2
NOT_FOUND = Reply(404, {"message": "Not Found"})


def sha(name):
    return hashlib.sha1(name.encode()).hexdigest()


def minutes_ago(minutes):
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() - 60 * minutes))


def signed(event, body):
    signature = "sha256=" + hmac.new(SECRET.encode(), body, "sha256").hexdigest()
    return {"X-GitHub-Event": event, "X-Hub-Signature-256": signature}


def deliver(server, event, payload, as_form=False):
    """Returns the status."""
    body = json.dumps({"repository": REPOSITORY} | payload).encode()
    if as_form:
        body = urlencode({"payload": body}).encode()
    return server.request("POST", "/webhooks/github", body, headers=signed(event, body)).status


class Storage(StandIn):
    """Where the links to logs lead."""

    def __init__(self):
        super().__init__()
        self.logs = {}

    def answer(self, request):
        return Reply(body=self.logs[int(request.path[1:])])


class GitHub(StandIn):
    def __init__(self):
        super().__init__()
        self.api = self.url + "/api/v3"
        self.storage = Storage()
        self.runs, self.jobs, self.pulls, self.issues, self.comments = {}, {}, {}, {}, []
        self.most_listed = 1000

    def close(self):
        super().close()
        self.storage.close()

    def add_run(self, commit, branch="main", event="push", pr=None, owner="octo", age=60):
        run = {
            "id": 100 + len(self.runs),
            "event": event,
            "status": "completed",
            "head_sha": sha(commit),
            "head_branch": branch,
            "created_at": minutes_ago(age),
            "head_commit": {"timestamp": minutes_ago(age)},
            "repository": REPOSITORY,
            "head_repository": {"full_name": f"{owner}/shop"},
            "pull_requests": [],
        }
        if pr:
            self.pulls[pr] = {
                "number": pr,
                "head": {"sha": sha(commit), "label": f"{owner}:{branch}"},
                "base": {"sha": sha("moved on"), "repo": REPOSITORY},
            }
            run["pull_requests"] = [self.pulls[pr]] if owner == "octo" else []
        self.runs[run["id"]] = run
        return run

    def add_job(self, run, name, conclusion, log=None, attempt=1):
        number = 1000 + len(self.jobs)
        self.jobs[number] = {
            "id": number,
            "run_id": run["id"],
            "run_attempt": attempt,
            "name": name,
            "workflow_name": "CI",
            "head_sha": run["head_sha"],
            "head_branch": run["head_branch"],
            "status": "completed" if conclusion else "in_progress",
            "conclusion": conclusion,
            "labels": ["ubuntu-latest"],
            "started_at": run["created_at"],
            "html_url": f"{self.url}/octo/shop/actions/runs/{run['id']}/job/{number}",
            "url": f"{self.storage.url}/never-call-this",
        }
        if log:
            self.storage.logs[number] = b"\xef\xbb\xbf" + b"".join(
                b"2026-01-31T08:15:00.1234567Z " + line for line in log.splitlines(True)
            )
        return self.jobs[number]

    def page(self, request, items, key=None, most=None):
        number = int(request.query.get("page", 1))
        size = min(PAGE_SIZE, int(request.query.get("per_page", 30)))
        listed = items[:most]
        reply = Reply(body=listed[(number - 1) * size : number * size])
        if key:
            reply.body = {"total_count": len(items) * 1000 // (most or 1000), key: reply.body}
        if number * size < len(listed):
            following = urlencode(request.query | {"page": number + 1})
            reply.headers["Link"] = f'<{self.url}{request.path}?{following}>; rel="next"'
        return reply

    def list_runs(self, request):
        first, last = request.query.get("created", "0..9").split("..")
        runs = [
            run
            for run in reversed(self.runs.values())
            if first <= run["created_at"] <= last
            and request.query.get("head_sha", run["head_sha"]) == run["head_sha"]
        ]
        return self.page(request, runs, "workflow_runs", self.most_listed)

    def list_jobs(self, request, run):
        jobs = [job for job in self.jobs.values() if job["run_id"] == run]
        if request.query.get("filter") != "all":
            jobs = list({job["name"]: job for job in jobs}.values())
        return self.page(request, jobs, "jobs")

    def write_comment(self, request, pr=None, number=None):
        body = json.loads(request.body)["body"]
        if len(body) > 65_536:
            return Reply(422, {"message": "Body is too long"})
        if pr:
            number = len(self.comments)
            self.comments.append({"id": number, "pr": pr, "user": {"login": "faultline-bot"}})
        self.comments[number]["body"] = body
        return Reply(201 if pr else 200, self.comments[number])

    def answer(self, request):
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            return Reply(401, {"message": "Bad credentials"})
        if request.path == "/api/v3/user":
            return Reply(body={"login": "faultline-bot"})

        def one_of(things):
            return lambda number: Reply(body=things[number]) if number in things else NOT_FOUND

        def log(job):
            return (
                Reply(302, headers={"Location": f"{self.storage.url}/{job}"})
                if job in self.storage.logs
                else NOT_FOUND
            )

        def pulls():
            return Reply(
                body=[
                    pull
                    for pull in self.pulls.values()
                    if pull["head"]["label"] == request.query["head"]
                ]
            )

        routes = {
            "GET /actions/runs": lambda: self.list_runs(request),
            "GET /actions/runs/N": one_of(self.runs),
            "GET /actions/runs/N/jobs": lambda run: self.list_jobs(request, run),
            "GET /actions/jobs/N": one_of(self.jobs),
            "GET /actions/jobs/N/logs": log,
            "GET /pulls": pulls,
            "GET /pulls/N": one_of(self.pulls),
            "GET /issues/N": one_of(self.issues),
            "GET /issues/N/comments": lambda pr: self.page(
                request, [one for one in self.comments if one["pr"] == pr]
            ),
            "POST /issues/N/comments": lambda pr: self.write_comment(request, pr=pr),
            "PATCH /issues/comments/N": lambda number: self.write_comment(request, number=number),
            "GET /collaborators/maintainer/permission": lambda: Reply(body={"permission": "write"}),
            "GET /collaborators/passer-by/permission": lambda: Reply(body={"permission": "read"}),
        }
        path = request.path.removeprefix("/api/v3/repos/octo/shop")
        route = routes.get(request.method + " " + re.sub(r"\d+", "N", path))
        return route(*map(int, re.findall(r"\d+", path))) if route else NOT_FOUND
