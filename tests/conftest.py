import os
import subprocess
import sys
from pathlib import Path

import pytest

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"
#: Settings that make a real render take a second or two.
TINY = {"resolution": "640x360", "fps": 5, "pace": 2}


@pytest.fixture(scope="session", autouse=True)
def cache_folder(tmp_path_factory):
    """The tests never touch the user's own cache."""
    folder = tmp_path_factory.mktemp("cache")
    os.environ["GDLECTURE_CACHE"] = str(folder)
    return folder


@pytest.fixture(scope="session")
def real_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("other people's data files are not beside this checkout")
    return SHARED_DATA


@pytest.fixture
def gdlecture(tmp_path):
    """Runs the command in an empty folder, and checks its exit status."""

    def run(*arguments, status=0, cwd=tmp_path, **options):
        command = [sys.executable, "-P", "-m", "gdlecture", *map(str, arguments)]
        done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False, **options)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def tiny():
    return dict(TINY)


@pytest.fixture(scope="session")
def tiny_flags():
    return [f"--{name}={value}" for name, value in TINY.items()]


@pytest.fixture(autouse=True)
def english_numbers():
    """A scene sets the locale for its whole process, and the next test may draw without one."""
    yield
    if typeset := sys.modules.get("gdmanim.engine.typeset"):
        typeset.use_locale(typeset.ENGLISH)
