import json
import os
import socket
import subprocess
from pathlib import Path

import pytest
from harness import ROOT, eventually, failing_log, faultline

LOG = failing_log("KeyError: 'rate'")


def new_token(*options):
    return faultline("token", "create", *options).strip()


@pytest.fixture
def admin(server, monkeypatch):
    """From here on, commands go to the server as its administrator."""
    monkeypatch.setenv("FAULTLINE_SERVER", server.url)
    monkeypatch.setenv("FAULTLINE_TOKEN", new_token("root", "--scope", "admin"))
    return os.environ["FAULTLINE_TOKEN"]


@pytest.mark.parametrize(
    "header",
    [
        ("Host", "ci.example.com"),
        ("Host", "127.0.0.1.example.com"),
        ("X-Forwarded-For", "192.0.2.1"),
        ("forwarded", "for=192.0.2.1"),
    ],
)
def test_with_no_token_only_this_machine_is_served(server, header):
    assert server.request("GET", "/api/v1/runs", headers=[header]).status == 403
    assert server.request("GET", "/api/v1/runs", headers=[("Host", "LOCALHOST:80")]).status == 200


def test_with_no_token_it_listens_only_on_loopback():
    assert "token create" in faultline("serve", "--listen", "0.0.0.0:0", status=2)


def test_a_write_from_another_origin_is_refused(server):
    for header in [
        ("Origin", "http://127.0.0.1:1"),
        ("Origin", "null"),
        ("Sec-Fetch-Site", "same-site"),
    ]:
        assert server.request("POST", "/api/v1/runs", LOG, headers=[header]).status == 403
    assert (
        server.request("POST", "/api/v1/runs", LOG, headers=[("Origin", server.url)]).status == 201
    )


def test_revoking_every_token_does_not_open_the_server(server, admin):
    assert "revoked" in faultline("token", "revoke", "root")
    assert "revoked" in faultline("token", "list", status=2)
    server.restart()
    assert server.request("GET", "/api/v1/runs").status == 401
    assert server.request("GET", "/api/v1/runs", token=admin).status == 401
    assert [server.request("GET", path).status for path in ("/", "/healthz")] == [200, 200]


def test_the_environment_supplies_a_token_and_replaces_it(server, monkeypatch):
    for secret in ("first-secret", "second-secret"):
        monkeypatch.setenv("FAULTLINE_ADMIN_TOKEN", secret + "\n")
        server.restart()
        assert server.request("GET", "/api/v1/tokens", token=secret).status == 200
    assert server.request("GET", "/api/v1/tokens", token="first-secret").status == 401


def test_public_reading_allows_no_write(server, admin):
    server.restart("--public-read")
    assert server.request("GET", "/api/v1/runs").status == 200
    assert server.request("POST", "/api/v1/runs", LOG).status == 401
    assert server.request("GET", "/api/v1/tokens").status == 401


def test_no_secret_is_stored_or_logged(server, admin):
    server.restart("--log-format", "json")
    server.request("GET", f"/api/v1/runs?token={admin}", token=admin)
    server.request("DELETE", f"/api/v1/tokens/{admin}", token=admin)
    entry = json.loads(Path("server.log").read_text().splitlines()[-1])
    assert entry["level"] == "info" and entry["message"].startswith("DELETE /api/v1/tokens/{} 404")
    assert not any(admin.encode() in file.read_bytes() for file in Path().iterdir())


def test_a_projects_token_sees_no_other(server, admin):
    faultline("ingest", "--project", "other", "-", stdin=LOG)
    cluster = json.loads(faultline("cluster", "--json"))["items"][0]["id"]
    faultline("decide", cluster, "resolve")
    faultline("quarantine", "add", "test_0", "--reason", "races")
    own = new_token("--scope", "admin", "--project", "shop")

    def call(method, path, body=None):
        return server.request(method, "/api/v1" + path, body, own)

    assert json.loads(call("POST", "/runs", LOG).body)["project"] == "shop"
    for path in (
        "/runs",
        "/clusters",
        "/tests",
        "/projects",
        "/overview",
        "/overview/new",
        "/overview/largest",
        "/similar?q=rate",
        "/decisions",
        "/quarantines",
    ):
        answer = call("GET", path)
        assert answer.status == 200 and b"other" not in answer.body, path
    for path in (
        "/runs/1",
        "/runs/1/log",
        f"/clusters/{cluster}/explain",
        "/check?run=2&run=1",
        "/compare?old=1&new=1",
    ):
        assert call("GET", path).status == 404, path
    for path in ("/runs/1", "/decisions/1", "/quarantines/1"):
        assert call("DELETE", path).status == 404, path
    assert call("POST", f"/clusters/{cluster}/decisions?action=resolve").status == 404
    for path in (
        "/runs?project=shop&project=other",
        "/tokens?scope=admin",
        "/prune?keep_days=1",
        "/recluster",
    ):
        assert call("POST", path, LOG).status == 403, path


def test_a_pull_requests_token_cannot_write_trunk(server, admin):
    faultline("ingest", "--branch", "main", "--commit", "c1", "-", stdin=LOG)
    token = new_token("--scope", "ingest", "--pull-requests-only")
    for fields in ("branch=main&commit=c2", "pr=7&commit=c1"):
        assert server.request("POST", f"/api/v1/runs?{fields}", LOG, token).status == 403
    run = server.request("POST", "/api/v1/runs?pr=7&commit=c2&commit_time=2999-01-01", LOG, token)
    assert json.loads(run.body)["commit_time"] is None
    assert server.request("GET", "/api/v1/check?pr=7", token=token).status == 200


def test_passes_from_a_pull_requests_token_excuse_no_other_change(server, admin):
    def verdict_after_a_flake(project, token):
        passed = b"t.py::test_0 PASSED\n==== 1 passed in 1.00s ====\n"
        for log, fields, secret in [
            (passed, "branch=main&commit=c1", admin),
            (LOG, "pr=7&commit=p7", token),
            (passed, "pr=7&commit=p7&attempt=2", token),
            (LOG, "pr=8&commit=p8&base=c1", admin),
        ]:
            run = server.request(
                "POST", f"/api/v1/runs?project={project}&job=a&{fields}", log, secret
            )
        return json.loads(run.body)["failures"][0]["verdict"]

    assert verdict_after_a_flake("trusted", admin) == "flaky"
    untrusted = new_token("--scope", "ingest", "--pull-requests-only")
    assert verdict_after_a_flake("untrusted", untrusted) == "new"


@pytest.fixture
def nginx(server):
    """The documented configuration, with TLS, on loopback; and a bare proxy_pass under /bare/."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    subprocess.run(
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout ci.key -out ci.crt -subj /CN=ci".split()
        + ["-addext", "subjectAltName=IP:127.0.0.1"],
        check=True,
        capture_output=True,
    )
    site = (ROOT / "docs/security.md").read_text().split("```nginx\n")[1].split("```")[0]
    site = (
        site.replace("listen 443", f"listen 127.0.0.1:{port}")
        .replace("/etc/ssl/private/", "")
        .replace("/etc/ssl/certs/", "")
    )
    site = site.replace("http://127.0.0.1:8750", server.url).replace(
        "location ", f"location /bare/ {{ proxy_pass {server.url}/; }} location "
    )
    folders = "".join(
        f"{use}_temp_path .;" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    Path("nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}"
        f" http {{ access_log off; {folders} {site} }}"
    )
    process = subprocess.Popen(
        [ROOT / "build-nginx/usr/sbin/nginx", "-p", Path.cwd(), "-c", "nginx.conf", "-e", "stderr"]
    )
    eventually(Path("nginx.pid").exists, 20)
    yield f"https://127.0.0.1:{port}"
    process.terminate()
    process.wait()


def test_behind_nginx_with_tls_and_a_prefix(server, nginx, monkeypatch):
    monkeypatch.setenv("CURL_CA_BUNDLE", "ci.crt")
    for prefix in ("/faultline", "/bare"):
        assert "through a proxy" in faultline("cluster", "--server", nginx + prefix, status=2)
    monkeypatch.setenv("FAULTLINE_TOKEN", new_token("--server", server.url, "--scope", "admin"))
    large = b"compiling\n" * 300_000 + LOG
    assert "stored as run 1" in faultline(
        "ingest", "--server", nginx + "/faultline", "-", stdin=large
    )
    assert b'src="app.js"' in subprocess.check_output(["curl", "-fsSL", nginx + "/faultline"])
