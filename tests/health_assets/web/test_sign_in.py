"""The token, in a browser."""

import pytest
from playwright.sync_api import expect

from health_assets.web import server
from health_assets.web.access import access_to, open_browser
from tests.support.processes import wait_until


@pytest.fixture
def app(home):
    return server.secured_app(home)


def test_a_wrong_token_is_said_so_and_the_right_one_is_given_once(home, page, address):
    page.goto("settings")
    expect(page.get_by_role("heading")).to_have_text("Token needed")
    for token, heading in (("wrong", "That token is wrong"), (access_to(home).token, "Settings")):
        assert "Charter" in page.evaluate("getComputedStyle(document.querySelector('h1')).font")
        page.get_by_label("Token").fill(token)
        page.get_by_role("button", name="Open").click()
        expect(page).to_have_title(f"{heading} · health-assets")
    assert page.url == f"{address}settings"
    page.get_by_role("button", name="Save usual week").click()
    expect(page.locator(".done")).to_have_count(1)


def test_the_browser_is_signed_in_by_a_private_file(home, browser, address, monkeypatch):
    opened, token = [], access_to(home).token
    monkeypatch.setattr("webbrowser.open", opened.append)

    open_browser(home, f"{address}?token={token}")

    [uri] = wait_until(lambda: opened)
    assert token not in uri
    assert (home.root / "credentials" / "ui-open.html").stat().st_mode & 0o077 == 0
    with browser.new_page() as page:
        page.goto(uri, wait_until="commit")
        expect(page).to_have_title("Today · health-assets")
        assert page.url == address
