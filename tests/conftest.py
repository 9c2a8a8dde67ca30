import shutil
from pathlib import Path

import pytest
from hypothesis import settings
from making import SAMPLE
from playwright.sync_api import sync_playwright

import demeanor

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def analyzer():
    return demeanor.Analyzer()


@pytest.fixture(scope="session")
def sample_folder(analyzer, tmp_path_factory):
    folder = tmp_path_factory.mktemp("results") / SAMPLE.name
    analyzer.analyze(SAMPLE, out=folder)
    return folder


@pytest.fixture(scope="session")
def sample(sample_folder):
    """The sample's result: P1 is the portrait, P2 the interviewer off screen."""
    return demeanor.load(sample_folder)


@pytest.fixture(scope="session")
def clips():
    folder = Path(__file__).parents[2] / "shared" / "clips"
    if not folder.is_dir():
        pytest.skip("needs ../shared/clips")
    return folder


@pytest.fixture(scope="session")
def ffmpeg():
    return shutil.which("ffmpeg") or pytest.skip("needs ffmpeg")


@pytest.fixture(scope="module")
def chromium():
    """Starts Chromium with some arguments."""
    program = shutil.which("chromium") or pytest.skip("needs chromium")
    with sync_playwright() as playwright:
        yield lambda *args: playwright.chromium.launch(executable_path=program, args=list(args))


@pytest.fixture(scope="module")
def browser(chromium):
    return chromium()
