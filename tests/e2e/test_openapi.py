"""Holds the real answers of every route against schema/openapi.yaml."""

import json
import subprocess
from pathlib import Path
from urllib.parse import quote

import jsonschema
import yaml
from harness import EXAMPLES, FAULTLINE, ROOT, eventually, failing_log
from stand_in_github import REPOSITORY, SECRET, GitHub, signed

TEXT = (ROOT / "schema/openapi.yaml").read_bytes()
SPEC = yaml.safe_load(TEXT)
OPERATIONS = {
    (method.upper(), path): operation
    for path, methods in SPEC["paths"].items()
    for method, operation in methods.items()
}


def closed(node):
    """With references followed and each `allOf` made one object, which allows no other field."""
    if isinstance(node, list):
        return [closed(item) for item in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        _, _, section, name = node["$ref"].split("/")
        return closed(SPEC["components"][section][name])
    if "allOf" in node:
        parts = closed(node["allOf"])
        properties = {name: each for part in parts for name, each in part["properties"].items()}
        required = {name for part in parts for name in part.get("required", part["properties"])}
        node = {"type": "object", "properties": properties, "required": sorted(required)}
    result = {key: closed(value) for key, value in node.items()}
    return result | {"additionalProperties": False} if "properties" in node else result


class Checker:
    def __init__(self, server):
        self.server = server
        self.token = None
        self.succeeded = set()

    def __call__(self, method, path, query="", subject="", body=None, status=None, headers=()):
        path = path if (method, path) in OPERATIONS else "/api/v1" + path
        target = path.replace("{id}", str(subject)) + "?" + quote(query, safe="=&")
        response = self.server.request(method, target, body, self.token, headers)
        assert response.status == status if status else response.status < 400, response.body
        responses = closed(OPERATIONS[method, path]["responses"])
        content = responses[str(response.status) if response.status < 400 else "default"]["content"]
        media = content[response.getheader("Content-Type").split(";")[0]]
        if response.status < 400:
            self.succeeded.add((method, path))
        if "schema" not in media:
            return response.body
        answer = json.loads(response.body)
        jsonschema.validate(answer, media["schema"], jsonschema.Draft202012Validator)
        return answer


def test_every_route_answers_as_described(server, monkeypatch, request):
    github = GitHub()
    request.addfinalizer(github.close)
    monkeypatch.setenv("FAULTLINE_GITHUB_API", github.api)
    monkeypatch.setenv("FAULTLINE_GITHUB_WEBHOOK_SECRET", SECRET)
    server.restart()
    call = Checker(server)
    flake = failing_log("OSError: busy", tests=["test_a[1]"])
    for commit in "abc":
        fields = f"job=unit&branch=main&commit={commit}"
        call("POST", "/runs", fields, body=flake, status=201)
        call(
            "POST",
            "/runs",
            fields + "&attempt=2",
            body=b"t.py::test_a[1] PASSED\n==== 1 passed in 1.00s ====\n",
        )
    assert call("POST", "/runs", fields, body=flake, status=200)["failures"]
    minimal = {"Prefer": "return=minimal"}
    assert "failures" not in call("POST", "/runs", fields, body=flake, headers=minimal)
    for log in sorted(EXAMPLES.glob("*.log")):
        run = call("POST", "/runs", f"job={log.stem}&branch=main&commit=c", body=log.read_bytes())[
            "id"
        ]
        for route in ("", "/log", "/outline", "/explain"):
            call("GET", "/runs/{id}" + route, subject=run)
    call("GET", "/runs/{id}/matches", "q=rate", run)
    call("GET", "/runs/{id}", subject=999, status=404)
    call("POST", "/runs", "job=zlib&label=toolchain:old&outcome=passed", body=b"done\n")
    call("POST", "/runs", "job=zlib&label=toolchain:new", body=flake)
    assert call("GET", "/toolchains")["items"][0]["passes_with"]

    owners = {"codeowners": "* @shop/all\n!x @shop/all", "files": ["t.py"]}
    assert call("POST", "/owners", body=json.dumps(owners).encode())["skipped"]
    first, second, *_ = (cluster["id"] for cluster in call("GET", "/clusters")["items"])
    good, bad = "a" * 40, "b" * 40
    trunk = "project=two&job=unit&branch=main&commit="
    call("POST", "/runs", trunk + good, body=b"t.py::test_0 PASSED\n== 1 passed in 1.00s ==\n")
    broken = call("POST", "/runs", trunk + bad, body=failing_log("KeyError: 'rate'"))
    assert call("GET", "/runs/{id}/missing-diffs", subject=broken["id"])["ranges"]
    diffs = json.dumps({"commits": [{"commit": bad, "parent": good}]})
    call("POST", "/diffs", f"project=two&head={bad}", body=diffs)
    assert call("GET", "/clusters/{id}/suspects", subject=broken["cause"]["cluster"])["suspects"]
    for route in ("", "/history", "/explain"):
        call("GET", "/clusters/{id}" + route, subject=first)
    decision = call("POST", "/clusters/{id}/decisions", f"action=merge&value={second}", first)
    call(
        "GET",
        "/clusters/{id}",
        subject=second if decision["cluster"] == first else first,
        status=307,
    )
    call("DELETE", "/decisions/{id}", subject=decision["id"])
    call("POST", "/recluster")
    eventually(lambda: call("GET", "/recluster")["state"] == "done")

    assert call("GET", "/quarantines/suggestions")["quarantine"]
    quarantine = call("POST", "/quarantines", "test=test_a[1]&reason=races")
    call("POST", "/quarantines/import", body=b"DISABLED test_x (__main__.TestY)")
    for route in (
        "/runs",
        "/decisions",
        "/quarantines",
        "/tests",
        "/tests/flaky",
        "/tests/ranking",
        "/projects",
    ):
        assert call("GET", route)["items"]
    for route, query in {
        "/overview": "",
        "/overview/problems": "",
        "/overview/new": "",
        "/overview/largest": "",
        "/similar": "q=rate",
        "/owners": "",
        "/owners/lookup": "path=t.py",
        "/tests/history": "name=test_a[1]",
        "/tests/summary": "name=test_a[1]",
        "/tests/changes": "",
        "/tests/slowest": "",
        "/tests/durations": "name=test_a[1]",
        "/tests/family": "name=t.py::test_a",
        "/check": "commit=c",
        "/check/failures": "commit=c&cluster={cluster}&verdict={verdict}".format(
            **call("GET", "/check", "commit=c")["groups"][0]
        ),
        "/compare": f"old=1&new={run}",
        "/quarantines/export": "format=pytest",
        "/healthz": "",
        "/metrics": "",
    }.items():
        call("GET", route, query)
    call("DELETE", "/quarantines/{id}", subject=quarantine["id"])
    call("DELETE", "/owners")
    call("DELETE", "/runs/{id}", subject=run)
    call("POST", "/prune", "keep_days=1")

    event = json.dumps(
        {"action": "completed", "repository": REPOSITORY, "workflow_job": {"id": 1, "run_id": 1}}
    ).encode()
    call("POST", "/webhooks/github", body=event, headers=signed("workflow_job", event))
    (failed,) = eventually(lambda: call("GET", "/deliveries", "state=failed")["items"])
    call("POST", "/deliveries/{id}/retry", subject=failed["id"])

    def worker(*arguments, given=b""):
        return subprocess.check_output([FAULTLINE, "worker", *arguments], input=given)

    assert call("GET", "/workers/seal")["seal"] == worker("seal").decode()
    Path("flake.log").write_bytes(flake)
    call("POST", "/workers/bundles", body=worker("bundle", given=b"file=flake.log&source=a"))
    assert call("POST", "/workers/sources", body=b"a\nb")["stored"] == ["a"]
    call("POST", "/recluster", "distributed=true")
    while call("GET", "/recluster")["state"] == "running":
        if shard := call("POST", "/workers/shards"):
            call("POST", "/workers/results", body=worker("shard", given=shard))

    secret = call("POST", "/tokens", "name=ada&scope=admin")["secret"]
    call("GET", "/access", status=401)
    call.token = secret
    call("GET", "/access")
    call("GET", "/tokens")
    call("DELETE", "/tokens/{id}", subject="ada")
    assert call.succeeded == set(OPERATIONS)


def test_every_route_takes_the_parameters_described(server):
    for (method, path), operation in OPERATIONS.items():
        refusal = json.loads(server.request(method, path.replace("{id}", "1") + "?zz=1").body)
        described = [
            item["name"]
            for item in closed(operation.get("parameters", []))
            if item["in"] == "query"
        ]
        assert refusal["detail"].endswith(" takes " + (", ".join(described) or "none")), path


def test_every_route_needs_the_scope_described(server):
    def secret(scope, token=None):
        return json.loads(
            server.request("POST", f"/api/v1/tokens?scope={scope}", token=token).body
        )["secret"]

    admin = secret("admin")
    tokens = {None: None, "read": secret("read", admin), "ingest": secret("ingest", admin)}
    for (method, path), operation in OPERATIONS.items():
        needs = [need["token"] for need in operation["security"]]
        for scope, token in tokens.items():
            # The unknown parameter is refused only once the caller has been let in.
            status = server.request(method, path.replace("{id}", "1") + "?zz=1", token=token).status
            is_let_in = not needs or (scope and ([scope] in needs or [] in needs))
            assert status == (400 if is_let_in else 403 if scope else 401), (method, path, scope)


def test_it_is_served(server):
    assert server.request("GET", "/openapi.yaml").body == TEXT
