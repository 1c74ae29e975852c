"""Checks that constraints.txt installs from wheels wherever gdlecture claims to. With --renew, writes it first.

It asks the package index, and installs nothing. Needs uv, which the dev extra brings.
"""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import click

ROOT = Path(__file__).parents[1]
HEADING = "# The versions that the tests pass with, for every platform. scripts/pins.py checks and renews them.\n"
PYTHONS = ("3.11.2", "3.12", "3.13", "3.14")  # the first is Debian 12's


class Platform(NamedTuple):
    triple: str
    pythons: tuple[str, ...]
    compiled: tuple[str, ...]  # their makers publish no wheel for it
    oldest_macos: str = ""


PLATFORMS = {
    "Windows x64": Platform("x86_64-pc-windows-msvc", PYTHONS, ()),
    "Apple silicon": Platform("aarch64-apple-darwin", PYTHONS, ("pycairo",), "14.0"),
    "Intel Mac": Platform("x86_64-apple-darwin", PYTHONS[:-1], ("pycairo",), "13.0"),
    "Debian 12": Platform("x86_64-manylinux_2_36", PYTHONS, ("pycairo", "manimpango")),
}
PURE_SOURCE = ("srt",)  # it has no wheel, and nothing to compile


def resolve(*arguments: str, macos: str = "") -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "-q", "--no-header", "--no-annotate"]
    environment = os.environ | ({"MACOSX_DEPLOYMENT_TARGET": macos} if macos else {})
    return subprocess.run([*command, *arguments], cwd=ROOT, env=environment, capture_output=True, text=True)


def renew() -> None:
    """Pins that still fit stay as they are."""
    result = resolve("--universal", "--all-extras", "--python-version", PYTHONS[0], "--output-file", "constraints.txt")
    if result.returncode:
        raise click.ClickException(result.stderr)
    pins = ROOT / "constraints.txt"
    pins.write_text(HEADING + pins.read_text("utf-8"), "utf-8")


def fault(platform: Platform, python: str) -> str:
    """Empty where the pins resolve, with the voice."""
    sources = (word for name in (*platform.compiled, *PURE_SOURCE) for word in ("--no-binary", name))
    target = ("--python-platform", platform.triple, "--python-version", python, "--only-binary", ":all:", *sources)
    result = resolve("--extra", "voice", "--constraint", "constraints.txt", *target, macos=platform.oldest_macos)
    return result.stderr if result.returncode else ""


@click.command(help=__doc__)
@click.option("--renew", "renewing", is_flag=True)
def main(renewing: bool) -> None:
    if renewing:
        renew()
    faults = {
        f"{name}, Python {python}": fault(platform, python)
        for name, platform in PLATFORMS.items()
        for python in platform.pythons
    }
    for target, text in faults.items():
        click.echo(f"{target}: {text or 'resolves'}")
    sys.exit(any(faults.values()))


if __name__ == "__main__":
    main()
