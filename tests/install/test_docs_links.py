"""Every relative link in the README and the docs leads to a file, and to a heading there."""

import re
from itertools import pairwise
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from weir.paths import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")])


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them from headings."""
    blocks = tokens(page)
    for opening, heading in pairwise(blocks):
        if opening.type == "heading_open":
            text = "".join(part.content for part in heading.children)
            yield re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")


def resolves(page, link):
    address = urlsplit(link)
    if address.scheme:
        return True
    target = page.parent / unquote(address.path) if address.path else page
    return target.exists() and (
        not address.fragment or unquote(address.fragment) in anchors(target)
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_resolve(page):
    inline = (part for block in tokens(page) for part in block.children or [])
    links = filter(None, (part.attrGet("href") or part.attrGet("src") for part in inline))
    assert [link for link in links if not resolves(page, link)] == []


def test_a_missing_file_or_heading_does_not_resolve(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("## The `weir party` command\n")
    assert resolves(page, "page.md#the-weir-party-command")
    assert not resolves(page, "#another")
    assert not resolves(page, "another.md")
