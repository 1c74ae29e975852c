"""What can be told of a lecturer's scene file without running it."""

import ast
import glob
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from gdcore.data.text_files import read_bytes

MAX_SOURCE_BYTES = 2**20
MOST_FILES = 5000


class OwnFile:
    def __init__(self, path: Path) -> None:
        self.path, self.source = path, read_bytes(path, MAX_SOURCE_BYTES)
        self.nodes = _nodes(self.source)

    def inherits(self, scene_class: str) -> bool:
        """Whether one of its classes has this `module:Class` among its bases."""
        module, _, name = scene_class.partition(":")
        imports = [node for node in self.nodes if isinstance(node, ast.ImportFrom) and node.module == module]
        aliases = [each for node in imports for each in node.names if each.name in (name, "*")]
        names = {each.asname or name for each in aliases} | {f"{module}.{name}", f"{module.partition('.')[2]}.{name}"}
        classes = (node for node in self.nodes if isinstance(node, ast.ClassDef))
        return any(ast.unparse(base) in names for node in classes for base in node.bases)

    def state(self) -> bytes:
        """Changes when the file does, or a module that it imports from its folder, or a file that these name."""
        stamps = []
        for file in islice(self._named(self.nodes, {self.path}), MOST_FILES):
            with suppress(OSError):
                stamps.append((str(file), file.stat().st_size, file.stat().st_mtime_ns))
        return self.source + repr(sorted(stamps)).encode()

    def _named(self, nodes: list[ast.AST], seen: set[Path]) -> Iterator[Path]:
        for name in sorted({"manim.cfg", *_names(nodes)}):
            for file in _files_called(self.path.parent / name):
                if file not in seen:
                    seen.add(file)
                    yield file
                    if file.suffix == ".py":
                        with suppress(OSError):
                            yield from self._named(_nodes(file.read_bytes()), seen)


def _nodes(source: bytes) -> list[ast.AST]:
    """Nothing where it cannot be parsed: running it will show the lecturer why."""
    try:
        return list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError, RecursionError):
        return []


def _names(nodes: list[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (each.name.partition(".")[0] for each in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.partition(".")[0]
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value.strip("./\\ "):
            yield node.value


def _files_called(start: Path) -> Iterator[Path]:
    """Manim adds an image's ending, and a program may add a number, so a name stands for all that begin with it."""
    with suppress(OSError, ValueError):  # most strings are no path at all
        if start.is_dir():
            yield from (file for file in start.rglob("*") if file.is_file() and file.suffix != ".pyc")
        else:
            yield from (file for file in start.parent.glob(f"{glob.escape(start.name)}*") if file.is_file())
