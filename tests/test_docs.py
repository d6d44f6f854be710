"""The manual's examples run, its links lead somewhere, and its API page is current."""

import re
import runpy
import shutil

import pytest

from tests.reference import PROJECT

PAGES = sorted(
    [*PROJECT.glob("*.md"), *PROJECT.glob("docs/*.md"), *PROJECT.glob("examples/**/*.md")]
)


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def name(page):
    return page.relative_to(PROJECT).as_posix()


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=name)
def test_examples_run_top_to_bottom(page, tmp_path, monkeypatch):
    shutil.copytree(PROJECT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for code in examples(page):
        exec(compile(code, name(page), "exec"), namespace)
    assert len(namespace) > 2


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_api_page_matches_the_docstrings():
    built = runpy.run_path(str(PROJECT / "docs" / "build_api.py"))["build"]()
    assert built == (PROJECT / "docs" / "api.md").read_text(encoding="utf-8"), "run `make api`"
