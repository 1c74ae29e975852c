"""A test that takes `page` runs in each browser. `-k firefox` chooses one."""

import pytest

from tests.pages.browsers import LAUNCHERS
from tests.pages.page import Page


@pytest.fixture(scope="session", params=LAUNCHERS)
def browser(request, tmp_path_factory):
    with LAUNCHERS[request.param](tmp_path_factory.mktemp(request.param)) as session:
        yield session


@pytest.fixture
def page(browser, tmp_path_factory):
    """A blank tab of 1280x720. Fails the test if the page throws, or asks another computer for anything."""
    tab = Page(browser, tmp_path_factory.mktemp("downloads"))
    yield tab
    faults = tab.errors + tab.outside_requests
    tab.close()
    assert not faults
