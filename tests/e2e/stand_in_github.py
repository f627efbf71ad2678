"""GitHub's REST API and webhooks as docs and bug reports describe them, for octo/shop."""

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
NOT_FOUND = Reply(404, {"message": "Not Found"})
FORBIDDEN = Reply(403, {"message": "Resource not accessible by integration"})
TIMED_OUT = "The job has exceeded the maximum execution time of 1h0m0s"
LOST_RUNNER = (
    "The self-hosted runner lost communication with the server. Verify the machine is running "
    "and has a healthy network connection."
)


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
        log = self.logs.get(int(request.path[1:]))
        return Reply(body=log) if log else Reply(404, b"<Error><Code>BlobNotFound</Code></Error>")


class GitHub(StandIn):
    def __init__(self):
        super().__init__()
        self.api = self.url + "/api/v3"
        self.storage = Storage()
        self.runs, self.jobs, self.pulls, self.issues, self.comments = {}, {}, {}, {}, []
        self.workflows, self.annotations, self.reruns = [], {}, []
        self.commits = {}  # by hash, oldest first, as GET /commits/HASH gives them
        self.login = "faultline-bot"
        self.most_listed = 1000
        self.page_size = 2
        self.most_jobs_per_page = 100  # a request for more gets 502
        self.remaining, self.reset = 5000, int(time.time()) + 3600
        self.forbidden = set()  # routes that the token has no permission for

    def close(self):
        super().close()
        self.storage.close()

    def add_run(
        self, commit, branch="main", event="push", pr=None, owner="octo", age=60, workflow="CI"
    ):
        """The run's status follows from its jobs, unless it is given a `conclusion`."""
        if workflow not in self.workflows:
            self.workflows.append(workflow)
        run = {
            "id": 100 + len(self.runs),
            "workflow_id": self.workflows.index(workflow) + 1,
            "name": f"Testing {commit}",  # from its `run-name:`
            "run_attempt": 1,
            "run_started_at": minutes_ago(age),
            "event": event,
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
                "state": "open",
                "head": {"sha": sha(commit), "label": f"{owner}:{branch}"},
                "base": {"sha": sha("moved on"), "repo": REPOSITORY},
            }
            run["pull_requests"] = [self.pulls[pr]] if owner == "octo" else []
        self.runs[run["id"]] = run
        return run

    def add_job(self, run, name, conclusion, log=None, attempt=1, reason=None):
        """`reason` is why GitHub stopped the job, which is in an annotation and not in the log."""
        number = 1000 + len(self.jobs)
        if attempt > run["run_attempt"]:
            run |= {"run_attempt": attempt, "run_started_at": minutes_ago(20 - attempt)}
        self.annotations[number] = [{"annotation_level": "failure", "message": reason}] * bool(
            reason
        )
        self.jobs[number] = {
            "id": number,
            "run_id": run["id"],
            "run_attempt": attempt,
            "name": name,
            "workflow_name": run["name"],
            "head_sha": run["head_sha"],
            "head_branch": run["head_branch"],
            "status": "completed" if conclusion else "in_progress",
            "conclusion": conclusion,
            "labels": ["ubuntu-latest"],
            "started_at": run["run_started_at"],
            "completed_at": run["run_started_at"],
            "runner_name": "runner" if log or reason else None,
            "check_run_url": f"{self.api}/repos/octo/shop/check-runs/{number}",
            "html_url": f"{self.url}/octo/shop/actions/runs/{run['id']}/job/{number}",
            "url": f"{self.storage.url}/never-call-this",
        }
        if log:
            self.storage.logs[number] = b"\xef\xbb\xbf" + b"".join(
                b"2026-01-31T08:15:00.1234567Z " + line for line in log.splitlines(True)
            )
        return self.jobs[number]

    def copy_job(self, job, attempt):
        """As a re-run does with each job that it does not run."""
        copy = self.add_job(self.runs[job["run_id"]], job["name"], job["conclusion"], None, attempt)
        self.storage.logs[copy["id"]] = self.storage.logs.get(job["id"])
        copy |= {field: job[field] for field in ("started_at", "completed_at", "runner_name")}
        return copy

    def describe_run(self, run):
        ends = {
            job["conclusion"]
            for job in self.jobs.values()
            if (job["run_id"], job["run_attempt"]) == (run["id"], run["run_attempt"])
        }
        worst = next((end for end in ("failure", "cancelled", "success") if end in ends), None)
        conclusion = run.get("conclusion", None if None in ends else worst)
        return run | {"conclusion": conclusion, "status": "completed" if conclusion else "queued"}

    def describe_workflows(self):
        return [{"id": index + 1, "name": name} for index, name in enumerate(self.workflows)]

    def rerun(self, run):
        if self.describe_run(self.runs[run])["status"] != "completed":
            return Reply(403, {"message": "This workflow is already running"})
        self.runs[run]["run_attempt"] += 1
        self.runs[run]["run_started_at"] = minutes_ago(10)
        self.reruns.append(run)
        return Reply(201)

    def page(self, request, items, key=None, most=None):
        number = int(request.query.get("page", 1))
        size = min(self.page_size, int(request.query.get("per_page", 30)))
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
            self.describe_run(run)
            for run in reversed(self.runs.values())
            if first <= run["created_at"] <= last
            and request.query.get("head_sha", run["head_sha"]) == run["head_sha"]
        ]
        return self.page(request, runs, "workflow_runs", self.most_listed)

    def list_jobs(self, request, run):
        if int(request.query.get("per_page", 30)) > self.most_jobs_per_page:
            return Reply(502, {"message": "Server Error"})
        jobs = [job for job in self.jobs.values() if job["run_id"] == run]
        if request.query.get("filter") != "all":
            jobs = list({job["name"]: job for job in jobs}.values())
        return self.page(request, jobs, "jobs")

    def add_commit(self, name, parent, patches):
        """`patches` has the hunks of each changed file."""
        self.commits[sha(name)] = {
            "sha": sha(name),
            "parents": [{"sha": sha(parent)}],
            "commit": {"author": {"name": "Tester"}, "message": f"Make {name}\n\nA body."},
            "files": [{"filename": path, "patch": patch} for path, patch in patches.items()],
        }

    def compare(self, base, head):
        if head not in self.commits:
            return NOT_FOUND
        commits = []
        while head != base and head in self.commits:
            commits.insert(0, dict(self.commits[head]))
            head = commits[0]["parents"][0]["sha"]
        files = [file for commit in commits for file in commit.pop("files")]
        return Reply(body={"commits": commits, "files": files})

    def write_comment(self, request, pr=None, number=None):
        body = json.loads(request.body)["body"]
        if len(body) > 65_536:
            return Reply(422, {"message": "Body is too long"})
        if pr:
            number = len(self.comments)
            self.comments.append({"id": number, "pr": pr, "user": {"login": self.login}})
        self.comments[number]["body"] = body
        return Reply(201 if pr else 200, self.comments[number])

    def accepts(self, token):
        return token == TOKEN

    def answer(self, request):
        if not self.accepts(request.headers.get("Authorization", "").removeprefix("Bearer ")):
            return Reply(401, {"message": "Bad credentials"})
        if time.time() >= self.reset:
            self.remaining, self.reset = 5000, int(time.time()) + 3600
        self.remaining -= 1
        limits = {"limit": 5000, "remaining": self.remaining, "reset": self.reset}
        path = request.path.removeprefix("/api/v3").removeprefix("/repos/octo/shop")
        name = request.method + " " + re.sub(r"\b\d+\b", "N", path)
        hashes = re.findall(r"\b[0-9a-f]{40}\b", path)
        if re.fullmatch(r"/compare/\w+\.\.\.\w+|/commits/\w+", path):
            name = "GET contents"
        route = self.routes(request).get(name, lambda *_: NOT_FOUND)
        numbers = hashes if name == "GET contents" else map(int, re.findall(r"\b\d+\b", path))
        reply = FORBIDDEN if name in self.forbidden else route(*numbers)
        headers = {f"x-ratelimit-{key}": value for key, value in limits.items()}
        return Reply(reply.status, reply.body, reply.headers | headers)

    def routes(self, request):
        def one_of(things):
            return lambda number: Reply(body=things[number]) if number in things else NOT_FOUND

        def log(job):
            return Reply(302, headers={"Location": f"{self.storage.url}/{job}"})

        def pulls():
            return Reply(
                body=[
                    pull
                    for pull in self.pulls.values()
                    if pull["head"]["label"] == request.query["head"]
                ]
            )

        def contents(*hashes):
            if len(hashes) == 2:
                return self.compare(*hashes)
            return self.page(request, self.commits[hashes[0]]["files"], "files")

        return {
            "GET contents": contents,
            "GET /user": lambda: Reply(body={"login": self.login}),
            "GET /actions/workflows": lambda: self.page(
                request, self.describe_workflows(), "workflows"
            ),
            "GET /actions/runs": lambda: self.list_runs(request),
            "GET /actions/runs/N": lambda run: Reply(body=self.describe_run(self.runs[run])),
            "POST /actions/runs/N/rerun-failed-jobs": self.rerun,
            "GET /check-runs/N/annotations": lambda job: self.page(request, self.annotations[job]),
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
