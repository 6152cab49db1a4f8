import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.programs import require

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=require("chromium"))
        yield launched
        launched.close()


@pytest.fixture
def page(browser):
    """A page on which a console error, or a request to another host, fails the test.

    A test that provokes an error on purpose calls `page.forgive(status)`, since Chromium logs each refusal.
    """
    context = browser.new_context(viewport={"width": 1100, "height": 760})
    opened = context.new_page()
    opened.faults = []

    def forgive(status):
        opened.faults = [fault for fault in opened.faults if f"status of {status}" not in fault]

    opened.forgive = forgive
    opened.on("pageerror", lambda error: opened.faults.append(str(error)))
    opened.on("console", lambda message: message.type == "error" and opened.faults.append(message.text))
    opened.on("request", lambda request: _is_foreign(request.url) and opened.faults.append(request.url))
    yield opened
    context.close()
    assert opened.faults == []


@pytest.fixture
def still(page):
    """The page of a visitor who prefers stillness, which spares the processor."""
    page.emulate_media(reduced_motion="reduce")
    return page


def _is_foreign(url):
    return not url.startswith(("http://127.0.0.1:", "data:", "blob:"))
