"""A test that takes `page` runs in each browser. `-k firefox` chooses one."""

from contextlib import ExitStack
from functools import cache

import pytest

from tests.pages.browsers import LAUNCHERS
from tests.pages.page import Page


@pytest.fixture(scope="session")
def tab_in(tmp_path_factory):
    """Each browser starts when it is first needed, and then serves every test with one tab."""
    with ExitStack() as running:

        @cache
        def tab(name):
            browser = running.enter_context(LAUNCHERS[name](tmp_path_factory.mktemp(name)))
            return Page(browser, tmp_path_factory.mktemp("downloads"))

        yield tab


@pytest.fixture(params=LAUNCHERS)
def page(request, tab_in):
    """A blank tab of 1280x720. Fails the test if the page throws, or asks another computer for anything."""
    tab = tab_in(request.param)
    yield tab
    faults = tab.errors + tab.outside_requests
    tab.clear()
    assert not faults
