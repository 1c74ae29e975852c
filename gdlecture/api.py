"""Rendering from Python."""

import base64
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from gdcore import InputError, Outcome, Trajectory
from gdlecture.rendering.pipeline import Options, render_lesson
from gdplan.lesson.reading import open_lesson


@dataclass(frozen=True)
class Lecture:
    """What `render` made. As a notebook cell's last value, it plays."""

    folder: Path
    files: tuple[Path, ...]
    trajectory: Trajectory
    outcome: Outcome
    summary: str

    @property
    def video(self) -> Path | None:
        """The whole lecture, unless `format` left it out."""
        return next((file for file in self.files if file.name == "lecture.mp4"), None)

    def __repr__(self) -> str:
        return f"{self.summary}\n\nFiles are in {self.folder}"

    def _repr_html_(self) -> str | None:
        if self.video is None:
            return None
        # Embedded, since a notebook's server shows only some folders, and browsers keep stale copies of files.
        data = base64.b64encode(self.video.read_bytes()).decode()
        return f'<video controls style="width: 100%; max-width: 960px" src="data:video/mp4;base64,{data}"></video>'


def render(
    lesson: str | PathLike[str] | None = None,
    *,
    out: str | PathLike[str] | None = None,
    jobs: int | None = None,
    cache: bool = True,
    force: bool = False,
    **settings: Any,
) -> Lecture:
    """Does what `gdlecture render` does. `settings` are a lesson's keys; `data` can also be a DataFrame.

    Raises `gdcore.InputError` for bad input.
    """
    if not isinstance(lesson, str | PathLike | None):
        raise InputError("The first argument is a lesson's file or name. Give a table as data=...")
    if any(hasattr(settings.get(axis), "shape") for axis in "xy"):
        raise InputError("x and y name columns. Give a DataFrame as data=..., or rows as points=...")
    if wrong := settings.keys() & {"o", "output", "out_dir", "folder"}:
        raise InputError(f"Unknown setting {wrong.pop()!r}. Did you mean 'out'?")
    opened = open_lesson(None if lesson is None else Path(lesson), _plain_settings(settings))
    result = render_lesson(opened, Options(None if out is None else Path(out), jobs, cache, force))
    files = tuple(result.folder / name for name in result.files)
    run = result.run
    return Lecture(result.folder, files, run.trajectory, run.outcome, "\n".join(result.summary))


def _plain_settings(settings: dict[str, Any]) -> dict[str, Any]:
    """Arrays become lists, and a DataFrame becomes typed-in points, so that resolved.toml can hold them."""
    plain = {name: value.tolist() if hasattr(value, "tolist") else value for name, value in settings.items()}
    if hasattr(plain.get("data"), "columns"):
        import numpy as np

        from gdcore import load

        reading = {name: plain.pop(name) for name in ("x", "y", "missing", "decimal") if name in plain}
        data = load(plain.pop("data"), **reading, classes=plain.get("loss") == "logistic")
        rows = {
            "points": np.column_stack([data.x, data.y]).tolist(),
            "x_label": list(data.x_names),
            "y_label": data.y_name,
        }
        return rows | plain
    return plain
