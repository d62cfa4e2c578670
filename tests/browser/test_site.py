"""The built site, with no network, on a laptop, a phone and paper."""

import re

import pytest
from playwright.sync_api import expect

from tools.build_site import build
from tools.lab import offline_page


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    assert build(folder) == 0
    return folder


@pytest.fixture
def page():
    refused = []
    with offline_page(refused) as page:
        yield page
    assert refused == []


def test_a_lesson_shows_its_maths_and_describes_its_figures(site, page):
    page.goto((site / "notebooks/03_smote_step_by_step.html").as_uri())
    expect(page.locator("math[display=block]")).to_be_visible()
    expect(
        page.get_by_alt_text(re.compile("trace five straight lines"))
    ).to_be_visible()
    answer = page.get_by_text("Something else: they trace")
    expect(answer).to_be_hidden()
    page.locator("article summary").first.click()
    expect(answer).to_be_visible()


def test_search_finds_a_lesson(site, page):
    page.goto((site / "search.html").as_uri() + "?q=Tomek")
    expect(page.locator("#search-results")).to_contain_text("family")


def test_no_page_is_wider_than_a_phone(site, page):
    page.set_viewport_size({"width": 375, "height": 700})
    too_wide = []
    for path in [site / "index.html", *site.glob("[nd]o*/*.html")]:
        page.goto(path.as_uri())
        if page.evaluate("document.documentElement.scrollWidth") > 375:
            too_wide.append(path.name)
    assert too_wide == []


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_cheat_sheet_prints_on_one_page(site, page, paper):
    page.goto((site / "docs/cheat-sheet.html").as_uri())
    margin = dict.fromkeys(["top", "right", "bottom", "left"], "1cm")
    assert (
        len(re.findall(rb"/Type /Page\b", page.pdf(format=paper, margin=margin))) == 1
    )
