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
    assert namespace.keys() > {"__name__", "__builtins__"}


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_to_sections_lead_to_headings(page):
    links = re.findall(r"\]\((?!https?:)([^)#\s]*)#([^)\s]+)", page.read_text(encoding="utf-8"))
    for file, anchor in links:
        assert anchor in anchors(page.parent / file if file else page)


def test_the_api_page_matches_the_docstrings():
    built = runpy.run_path(str(PROJECT / "docs" / "build_api.py"))["build"]()
    assert built == (PROJECT / "docs" / "api.md").read_text(encoding="utf-8"), "run `make api`"
