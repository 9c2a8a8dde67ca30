"""The report, in Chromium."""

import shutil

import pytest
from making import HOSTILE, frames, speech
from PIL import Image
from playwright.sync_api import expect

import demeanor


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a report away from its folder, and fails on any error or outside request."""
    page, trouble = browser.new_page(), []
    page.on("pageerror", trouble.append)
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on(
        "request",
        lambda r: (
            r.url.startswith(("data:", "blob:"))
            or r.url.endswith("alone.html")
            or trouble.append(r.url)
        ),
    )

    def open_report(folder):
        page.goto(shutil.copy(folder / "report.html", tmp_path / "alone.html").as_uri())
        return page

    yield open_report
    page.close()
    assert trouble == []


def test_the_recording_plays_and_a_click_on_a_line_seeks(opened, sample, sample_folder):
    page = opened(sample_folder)
    expect(page.locator("video")).to_have_js_property("readyState", 4)
    assert page.evaluate("media.duration") == pytest.approx(sample.source.duration, abs=0.3)
    last = speech(sample)[-1]
    page.locator("#lines button", has_text=last.text).click()
    assert page.evaluate("media.currentTime") == pytest.approx(last.start, abs=0.01)
    expect(page.locator("#caption")).to_contain_text(last.text)
    expect(page.locator("#boxes div")).to_have_count(1)
    page.locator("#lanes").press("Home")
    assert page.evaluate("media.currentTime") == 0
    expect(page.locator(".person img")).to_have_count(1)
    expect(page.locator(".person .sample")).to_have_count(2)


def test_it_fits_a_phone(opened, sample_folder):
    page = opened(sample_folder)
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_picture_has_its_faces_marked(opened, analyzer, tmp_path):
    Image.fromarray(frames()[0]).save(tmp_path / "a.png")
    analyzer.analyze(tmp_path / "a.png", out=tmp_path / "out")
    page = opened(tmp_path / "out")
    expect(page.locator("#boxes span")).to_have_text("P1 joy")
    expect(page.locator(".bars dt")).to_have_count(8)


def test_users_text_stays_text(opened, analyzer, tmp_path):
    demeanor.save(demeanor.rename(analyzer.analyze_text(HOSTILE), "P1", HOSTILE), tmp_path / "out")
    page = opened(tmp_path / "out")
    expect(page.locator("#lines .said")).to_contain_text(HOSTILE)
    expect(page.locator(".person h2")).to_contain_text(HOSTILE)
    expect(page.locator("img")).to_have_count(0)


def test_each_claim_links_to_its_moment(opened, sample, sample_folder):
    page = opened(sample_folder)
    expect(page.locator("video")).to_have_js_property("readyState", 4)
    claims = [claim for person in sample.people for claim in person.account]
    expect(page.locator(".account li a")).to_have_count(len(claims))
    page.locator(".account li a").last.click()
    assert page.evaluate("media.currentTime") == pytest.approx(claims[-1].time, abs=0.01)
    expect(page.locator(".figures svg")).to_have_count(4)
