"""Relative links lead to files and headings that exist."""

import re

import pytest

from tests.support.docs import DOCS, ROOT, prose

PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]


def links(page):
    targets = re.findall(r"\]\(([^)\s]+)\)|(?:src|href)=\"([^\"]+)\"", re.sub(r"`[^`\n]*`", "", prose(page)))
    return [target for target in map("".join, targets) if not re.match(r"\w+:", target)]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = (page.parent / path).resolve() if path else page
    return target.is_relative_to(ROOT) and target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    assert [link for link in links(page) if not resolves(page, link)] == []


def test_the_readme_leads_to_every_page():
    linked = {ROOT / link.partition("#")[0] for link in links(PAGES[0])}
    assert [page.name for page in PAGES[1:] if page not in linked] == []


def test_the_architecture_names_only_modules_that_exist():
    text = prose("architecture.md")
    steps = re.findall(r"^\d+\. (.*)", text, re.MULTILINE)
    assert 0 < len(steps) < 20 and all(step.count("](../src/") == 1 for step in steps)
    named = re.findall(r"[`\[]([a-z_/]+\.py)", text)
    assert [name for name in named if not (ROOT / "src" / "webominer" / name).exists()] == []
