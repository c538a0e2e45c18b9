"""Headless Chromium on a real server. A test fails on a console error or a foreign request."""

import re
import shutil
import threading
from datetime import timedelta

import pytest
from playwright.sync_api import expect, sync_playwright

from health_assets.actions.demo.athlete import write_history
from health_assets.actions.issue import issue
from health_assets.web import server

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("the page tests need `chromium` on the PATH; .ci/run installs it")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path) as it:
        yield it


@pytest.fixture
def app(home):
    return server.create_app(home)


@pytest.fixture
def address(app):
    web = server.create_server(app)
    with server.listen(0) as listener:
        serving = threading.Thread(target=web.run, args=([listener],))
        serving.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/health/"
        web.should_exit = True
        serving.join()


@pytest.fixture
def page(browser, address):
    faults = []

    def heard(message):
        # Chromium logs the status of a form that comes back with its errors.
        if message.type in ("error", "warning") and not re.search(
            "status of 4(01|22)", message.text
        ):
            faults.append(message.text)

    def asked(route):
        if route.request.url.startswith(address):
            route.continue_()
        else:
            faults.append(route.request.url)
            route.abort()

    with browser.new_context(base_url=address) as context:
        context.set_default_timeout(60_000)
        context.route("**/*", asked)
        page = context.new_page()
        page.on("console", heard)
        page.on("pageerror", faults.append)
        yield page
    assert faults == []


@pytest.fixture
def athlete(home, today):
    write_history(home, today, 45)
    issue(home, today - timedelta(1))
