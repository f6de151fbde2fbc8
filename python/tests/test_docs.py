"""The examples in the manual and the package's docstring work as written."""

import doctest
import os
import re
import subprocess
from pathlib import Path

import pytest

import lanedoku
from support import COMMAND, DATA, ROOT, command, joined


@pytest.fixture(autouse=True)
def _beside_the_data(tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(DATA)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(COMMAND.parent), prepend=os.pathsep)


@pytest.mark.parametrize(
    "page", ["python.md", "cluster.md", "explain.md", "python-training.md", "scoring.md"]
)
def test_python_examples(page):
    failed, attempted = doctest.testfile(str(ROOT / "docs" / page), module_relative=False, verbose=False)
    assert (failed, attempted > 0) == (0, True)


def test_the_docstring():
    failed, attempted = doctest.testmod(lanedoku, verbose=False)
    assert (failed, attempted > 0) == (0, True)


def test_the_clusters_shell_example():
    (script,) = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/cluster.md").read_text(), re.DOTALL)
    subprocess.run(["sh", "-e", "-c", script], check=True, timeout=180)
    command("generate", "-n", 1000, "--seed", 1, "--grade", "hard", "-o", "corpus.csv")
    assert joined(Path("rated")) == command("rate", "corpus.csv", "-f", "csv")


def test_shell_examples_of_scoring():
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / "scoring.md").read_text(), re.DOTALL)
    subprocess.run(["sh", "-e", "-c", "".join(blocks)], check=True, timeout=180)
    assert Path("verdicts.csv").read_text().count(",ok\n") == 100
