"""The manual's links lead somewhere, and its examples work as written."""

import doctest
import json
import os
import re
import subprocess
from pathlib import Path

import pytest

import lanedoku
from support import COMMAND, ROOT, command, joined

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


@pytest.fixture(autouse=True)
def _as_in_a_checkout(tmp_path, monkeypatch):
    for folder in ("data", "benches"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(COMMAND.parent), prepend=os.pathsep)


def blocks(page, language):
    return [text for its, text in FENCED.findall(page.read_text()) if its == language]


def follow(page):
    subprocess.run(["sh", "-exc", "".join(blocks(page, "sh"))], check=True, timeout=600)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md"], ids=lambda it: it.name
)
def test_links(page):
    for link in re.findall(r"\]\((?!https://)([^)]+)\)", FENCED.sub("", page.read_text())):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if blocks(page, "sh") and page.name not in ("guide.md", "cluster.md")],
    ids=lambda it: it.name,
)
def test_shell_examples(page):
    follow(page)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda it: it.name)
def test_python_examples(page):
    assert all(block.startswith(">>> ") for block in blocks(page, "python"))
    assert doctest.testfile(str(page), module_relative=False, verbose=False).failed == 0


def test_the_docstring():
    failed, attempted = doctest.testmod(lanedoku, verbose=False)
    assert (failed, attempted > 0) == (0, True)


def test_the_clusters_shell_example():
    follow(ROOT / "docs/cluster.md")
    command("generate", "-n", 1000, "--seed", 1, "--grade", "hard", "-o", "corpus.csv")
    assert joined(Path("rated")) == command("rate", "corpus.csv", "-f", "csv")


def test_the_guide_makes_what_it_says():
    follow(ROOT / "docs/guide.md")
    assert Path("dropped.csv").read_text().count(",duplicate,") == 30
    assert len(lanedoku.read("clean.csv")) == 2000
    train, test = (lanedoku.read(f"sets/{name}.parquet") for name in ("train", "test"))
    assert lanedoku.dedupe(test, against=train).keep.all()
    groups = [json.loads(Path(f"dataset/{name}/dataset.json").read_text()) for name in ("train", "test")]
    assert [it["total_groups"] for it in groups] == [500, len(test)]
    score = json.loads(Path("score.json").read_text())
    assert (score["answer_accuracy"], list(score["groups"])) == (1.0, ["fiendish", "hard"])

    for name, least in [("hard-train.csv", 10), ("hard-test.csv", 2)]:
        ratings = lanedoku.rate(lanedoku.read(name), full=True).rating
        assert len(ratings) >= least
        assert ratings.min() >= 9.0


def test_the_readmes_picture_is_current():
    assert command("stats", "data/puzzles.txt", "-f", "svg") == (ROOT / "docs/stats.svg").read_text()
