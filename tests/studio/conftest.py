import shutil

import pytest

from tests.studio.served import started


@pytest.fixture(scope="session")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studio") / "course"
    folder.mkdir()
    (folder.parent / "private.csv").write_text("secret,pay\n1,2\n2,3\n3,5\n")
    (folder.parent / "private.toml").write_text('function = "x^2 + y^2"\n')
    with started(folder) as studio:
        yield studio


@pytest.fixture
def studio(running):
    """Its folder holds marks.csv alone. Beside the folder lie private.csv and private.toml."""
    for each in running.folder.iterdir():
        shutil.rmtree(each) if each.is_dir() and not each.is_symlink() else each.unlink()
    (running.folder / "marks.csv").write_text('hours,"sleep, h",mark\n1,8,52\n2,6,55\n3,7,67\n4,5,66\n5,9,85\n')
    return running
