"""The workflow's jobs, and the notebooks that it publishes for the site's Colab buttons."""

import os
import subprocess

import pytest
import yaml

from bookkit import editions, notebooks, running, sources

JOBS = yaml.safe_load((sources.ROOT / ".github/workflows/site.yml").read_text("utf-8"))["jobs"]
ADDRESS = "https://github.com/owner/valuenet"
COMMIT = "0123456789" * 4
GIVEN = next(step["env"] for step in JOBS["test"]["steps"] if step.get("run") == ".ci/run")


def test_the_oldest_and_newest_pythons_are_tested_and_only_one_uploads():
    pythons = JOBS["test"]["strategy"]["matrix"]["python"]
    assert f"Python {pythons[0]} to {pythons[-1]}" in running.steps("00-go", "en")
    assert "matrix.python" in JOBS["test"]["container"]
    uploads = [step for step in JOBS["test"]["steps"] if "upload" in step.get("uses", "")]
    assert {step.get("if") for step in uploads} == {f"matrix.python == '{pythons[0]}'"}


@pytest.mark.skipif(bool(sources.config()["repository"]["url"]), reason="it is set")
def test_a_button_opens_a_published_notebook_that_installs_the_tested_commit(monkeypatch, tmp_path):
    assert "github.repository" in GIVEN["VALUENET_REPOSITORY"]
    monkeypatch.setenv("VALUENET_REPOSITORY", ADDRESS)
    monkeypatch.setenv("GITHUB_SHA", COMMIT)
    notebooks.write_for_colab(tmp_path / "colab")

    remote = tmp_path / "remote"
    subprocess.run(["git", "init", "--quiet", "--bare", remote], check=True)
    push, environment = JOBS["colab"]["steps"][-1]["run"], os.environ | {"REMOTE": str(remote)}
    subprocess.run(["bash", "-ec", push], cwd=tmp_path / "colab", env=environment, check=True)

    path = "book/ja/lab-1-network.ipynb"
    assert f"/github/owner/valuenet/blob/colab/{path}" in running.steps("lab-1-network", "ja")
    button = editions.edition_config("ja", tmp_path)["repository"]
    assert button == {"url": ADDRESS, "branch": "colab", "path_to_book": "book/ja"}
    published = subprocess.check_output(["git", "-C", remote, "show", f"colab:{path}"]).decode()
    assert f"git+{ADDRESS}@{COMMIT}" in published and "SOLUTION" not in published
    assert ADDRESS not in notebooks.generate("lab-1-network", "ja")  # so the build finds none stale
