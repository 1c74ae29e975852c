"""The pinned versions install on the oldest Python that the set-up scripts accept in practice."""

from importlib.metadata import distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

DEBIAN_12_PYTHON = "3.11.2"


def test_every_installed_pin_admits_debian_12s_python():
    lines = (Path(__file__).parents[1] / "constraints.txt").read_text().splitlines()
    pins = {canonicalize_name(pin.name): pin for pin in (Requirement(line) for line in lines if line[:1].isalnum())}
    needs = {
        name: SpecifierSet(each.metadata.get("Requires-Python", ""))
        for each in distributions()
        if (name := canonicalize_name(each.name)) in pins and each.version in pins[name].specifier
    }
    assert "manim" in needs
    assert [name for name, versions in needs.items() if DEBIAN_12_PYTHON not in versions] == []
