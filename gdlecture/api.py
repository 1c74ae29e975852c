"""Rendering from Python."""

from dataclasses import dataclass, replace
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from gdcore import InputError, Outcome, Trajectory
from gdcore.data.assembling import as_points
from gdcore.data.dataset import notes_on_words
from gdlecture.console import notify
from gdlecture.rendering.pipeline import Options, render_lesson
from gdlecture.rendering.pool import Crew
from gdplan.lesson.data import read_as, refuse_unnamed_identifier
from gdplan.lesson.reading import READING, Opened, open_lesson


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
        from gdlecture.media.notebook import player_html

        return player_html(self.video)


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
    if any(_holds_values(settings.get(axis)) for axis in "xy"):
        raise InputError("x and y name columns. Give a DataFrame as data=..., or rows as points=...")
    if getattr(settings.get("validation"), "ndim", 0):
        raise InputError("validation takes a share of the rows, as in 0.25, or a file. Save those rows with to_csv.")
    if wrong := settings.keys() & {"o", "output", "out_dir", "folder"}:
        raise InputError(f"Unknown setting {wrong.pop()!r}. Did you mean 'out'?")
    with threadpool_limits(1, "blas"), Crew() as crew:  # as in the command
        options = Options(None if out is None else Path(out), _job_count(jobs), cache, force, crew=crew)
        crew.start_early()
        result = render_lesson(_opened(None if lesson is None else Path(lesson), settings), options)
    files = tuple(result.folder / name for name in result.files)
    run = result.run
    return Lecture(result.folder, files, run.trajectory, run.outcome, "\n".join(result.summary))


def _holds_values(column: Any) -> bool:
    """A Series or an array of numbers, as against names such as `frame.columns[:3]`."""
    is_names = getattr(column, "ndim", 0) == 1 and not hasattr(column, "iloc") and column.dtype.kind in "OUT"
    return getattr(column, "ndim", 0) > 0 and not is_names


def _job_count(jobs: Any) -> int | None:
    """None stands for one per core, and so does -1, as in scikit-learn."""
    if jobs is not None and (isinstance(jobs, bool) or not isinstance(jobs, Integral) or (jobs < 1 and jobs != -1)):
        raise InputError(f"Cannot use jobs = {jobs!r}: give a whole number from 1, or -1 for one per core.")
    return None if jobs in (None, -1) else int(jobs)


def _opened(lesson: Path | None, settings: dict[str, Any]) -> Opened:
    """Arrays become lists, and a DataFrame becomes typed-in points, so that resolved.toml can hold them."""
    given = {name: value.tolist() if hasattr(value, "tolist") else value for name, value in settings.items()}
    if isinstance(given.get("skip_rows"), range | set):
        given["skip_rows"] = sorted(given["skip_rows"])
    if not hasattr(frame := given.get("data"), "columns"):
        return open_lesson(lesson, given)
    # The lesson file has its say on columns and loss, just as if the DataFrame were a file.
    as_file = open_lesson(lesson, given | {"data": "DataFrame.csv"}).lesson
    data = read_as(as_file, frame)
    refuse_unnamed_identifier(data)
    told_later = notes_on_words(data.indicators)  # the points keep their words, so the run tells of those itself
    for notice in replace(data, classes=None).notices:
        if notice not in told_later:
            notify(notice)
    points, names = as_points(data)
    rows = {"points": points, "x_label": as_file.x_label or names, "y_label": as_file.y_label or data.y_name}
    applied = {"data", *READING} - {"sheet", "encoding"}
    return open_lesson(lesson, {name: value for name, value in given.items() if name not in applied} | rows)
