"""Where the bundled files are, in a checkout and in an installed package alike."""

from importlib.resources import files
from pathlib import Path

ASSETS = Path(str(files("gdlecture_assets")))


def ready_lessons() -> dict[str, Path]:
    return {path.stem: path for path in sorted((ASSETS / "lessons").glob("*.toml"))}


def samples() -> dict[str, Path]:
    return {path.stem: path for path in sorted((ASSETS / "data").glob("*.csv"))}
