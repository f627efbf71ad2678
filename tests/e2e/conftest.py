import os
import shutil
from pathlib import Path

import pytest
from github_setup import github  # noqa: F401 (a fixture)
from harness import Server


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Those of the pytest that runs these tests must not reach the ones that they run.
    for name in ("PYTEST_ADDOPTS", "PYTEST_XDIST_WORKER", "PYTEST_CURRENT_TEST", "CI"):
        monkeypatch.delenv(name, raising=False)
    # Nor may the settings of whoever runs them, or of their CI system.
    for name in list(os.environ):
        if name.startswith(
            ("FAULTLINE_", "GITHUB_", "GH_", "GITLAB_", "JENKINS_")
        ) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture
def shop():
    shutil.copy(Path(__file__).parent / "projects/shop.py", "test_shop.py")


@pytest.fixture
def server():
    running = Server()
    yield running
    running.stop()
