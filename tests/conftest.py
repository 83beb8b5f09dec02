import os
import shutil

import pytest
from hypothesis import settings

from wellcast.parallel.process import environment

# Models that tests fit in their own process then run as they do in a worker, and share its compiled code.
os.environ.update(environment())

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def browser():
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if chromium is None and not os.environ.get("CI"):
        pytest.skip("Chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_report(browser):
    """Opens a report, and fails the test if the page logs an error or asks the network for anything."""
    page, problems = browser.new_page(), []
    page.on("pageerror", problems.append)
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("request", lambda request: request.url.startswith(("file:", "data:", "blob:")) or problems.append(request))

    def opened(path):
        page.goto(path.as_uri())
        return page

    yield opened
    page.close()
    assert problems == []
