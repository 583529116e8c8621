import os

import pytest

from tests.browser.driver import CHROMIUM, App, chromium
from tests.browser.server import Server


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def browser():
    if CHROMIUM is None:
        reason = "Chromium is not on PATH; install it to run the browser tests"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser):
    with Server() as server:
        yield server


@pytest.fixture
def visitor(browser, server):
    """Makes visitors. A test fails on any console error, outside request or traceback in the server."""
    apps, logged = [], len(server.log)

    def make(**options):
        apps.append(App(browser, server.url, **options))
        return apps[-1]

    yield make
    faults = [fault for app in apps for fault in app.faults]
    for app in apps:
        app.context.close()
    assert not faults
    assert "Traceback" not in server.log[logged:], server.log[logged:]


@pytest.fixture
def app(visitor):
    return visitor()
