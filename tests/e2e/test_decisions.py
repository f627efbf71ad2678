"""Decisions and quarantines, as the command line and a project's token meet them."""

import json

import pytest
from harness import failing_log, faultline


@pytest.mark.parametrize(
    ("zone", "end"), [("PST8", "2099-02-01T07:59:59Z"), ("JST-9", "2099-01-31T14:59:59Z")]
)
def test_a_quarantine_lasts_to_the_end_of_the_local_day(server, monkeypatch, zone, end):
    monkeypatch.setenv("TZ", zone)
    monkeypatch.setenv("FAULTLINE_SERVER", server.url)
    server.request("POST", "/api/v1/runs", body=failing_log("KeyError: 'rate'"))
    added = faultline("quarantine", "add", "test_0", "--reason=slow", "--expires=2099-01-31")
    assert "until 2099-01-31" in added
    assert json.loads(faultline("quarantine", "list", "--json"))["items"][0]["expires_at"] == end


def test_a_projects_token_cannot_tell_another_projects_cluster_from_none(server):
    def store(project):
        log = failing_log("KeyError: 'rate'")
        answer = server.request("POST", f"/api/v1/runs?project={project}", body=log)
        return json.loads(answer.body)["cause"]["cluster"]

    own, foreign, absent = store("shop"), store("docs"), "0123456789abcdef"
    made = server.request("POST", "/api/v1/tokens?name=ada&scope=admin&project=shop")
    headers = [("Authorization", "Bearer " + json.loads(made.body)["secret"])]

    def ask(method, path, cluster):
        answer = server.request(method, "/api/v1" + path.format(cluster), headers=headers)
        return answer.status, answer.body.decode().lower().replace(cluster.lower(), "ID")

    for method, path in [
        ("GET", "/clusters/{}"),
        ("GET", "/decisions?cluster={}"),
        ("GET", "/check/failures?run=1&verdict=unknown&cluster={}"),
        ("POST", f"/clusters/{own}/decisions?action=merge&value={{}}"),
        ("POST", "/quarantines?test=test_0&reason=slow&cluster={}"),
    ]:
        for spell in (str.lower, str.upper, lambda whole: whole[:8]):
            refusal = ask(method, path, spell(foreign))
            assert refusal[0] in (400, 404), path
            assert refusal == ask(method, path, spell(absent)), path
