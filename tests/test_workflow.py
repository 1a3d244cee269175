"""The published site's Colab buttons get their address from the workflow."""

import os
import subprocess

import pytest
import yaml

from bookkit import editions, notebooks, running, sources

JOBS = yaml.safe_load((sources.ROOT / ".github/workflows/site.yml").read_text("utf-8"))["jobs"]
ADDRESS = "https://github.com/owner/valuenet"

pytestmark = pytest.mark.skipif(bool(sources.config()["repository"]["url"]), reason="it is set")


def test_a_button_opens_a_published_notebook_that_installs_from_the_repository(
    monkeypatch, tmp_path
):
    given = next(step["env"] for step in JOBS["test"]["steps"] if step.get("run") == ".ci/run")
    assert "github.repository" in given["VALUENET_REPOSITORY"]
    monkeypatch.setenv("VALUENET_REPOSITORY", ADDRESS)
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
    assert f"git+{ADDRESS}@main" in published and "SOLUTION" not in published
    assert ADDRESS not in notebooks.generate("lab-1-network", "ja")  # so the build finds none stale
