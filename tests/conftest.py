import os
import shutil
import signal

import pytest
from playwright.sync_api import sync_playwright

import covey
from benchmarks.cluster import running_cluster
from tests.reference import EXAMPLE_DATA

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def cluster():
    """A real scheduler and two single-threaded worker processes, on loopback."""
    with running_cluster() as started:
        yield started


@pytest.fixture(scope="session")
def chromium():
    if path := shutil.which("chromium"):
        return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium on the PATH")


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture
def visit(browser):
    """Open a file. The test fails on any console message, script error or other request."""
    faults, pages = [], []

    def open_page(path, width=1200):
        page = browser.new_page(viewport={"width": width, "height": 900}, offline=True)
        pages.append(page)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda sent: sent.url == path.as_uri() or faults.append(sent.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not faults


@pytest.fixture(scope="module")
def penguin_analysis():
    return covey.analyze(EXAMPLE_DATA / "penguins.csv", k=range(2, 5))


@pytest.fixture
def _ctrl_c():
    """Let SIGINT interrupt: a job started in the background inherits an order to ignore it."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, earlier)
