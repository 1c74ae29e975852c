from pathlib import Path

import pytest

import gdcore


@pytest.fixture(scope="session")
def files():
    return Path(__file__).parent / "files"


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Saves the content as a file, and loads it."""
    file = tmp_path_factory.mktemp("reading") / "rows.csv"

    def load(content, *columns, saved_as="utf-8", **options):
        file.write_bytes(content if isinstance(content, bytes) else content.encode(saved_as))
        return gdcore.load(file, *columns, quiet=True, **options)

    return load
