"""All that the page can ask for. The page holds the lesson, and sends it with each request."""

import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Annotated, Any

from pydantic import BaseModel, Field, FiniteFloat

from gdcore import InputError
from gdcore.models.formula import BUILT_IN
from gdlecture.cli.listing import lesson_summaries
from gdlecture.pictures import palette_css
from gdlecture.rendering import cache
from gdlecture.studio import folder, render
from gdlecture.studio.controls import controls, for_the_page, idle_controls, typed_values
from gdlecture.studio.easel import Easel, Task
from gdlecture.studio.exploring import Explorer
from gdlecture.studio.lessons import Values, changed, lesson_of, opened_file, settings_of
from gdlecture.studio.saving import command_for, is_saved, save_lesson
from gdlecture.studio.tables import table_preview
from gdplan.assets import ready_lessons, samples
from gdplan.language.named_values import script_for
from gdplan.lesson.reading import DEFAULT_LESSON, Opened, open_lesson
from gdplan.lesson.settings import Lesson
from gdplan.look import theme_for

Answer = dict[str, Any]
MOST_PINS = 5


class Question(BaseModel):
    """What any request may hold. Each reads the fields that it needs."""

    settings: dict[str, Any] = {}
    changes: dict[str, Any] = {}  # as typed
    refused: dict[str, Any] = {}  # earlier changes that could not be made, and may yet be with these
    place: list[FiniteFloat] | None = None  # on the backdrop, for the start
    passing: bool = False
    backdrop: str = ""
    resend: bool = False  # that backdrop, which a reload has dropped
    zoom: Annotated[float, Field(ge=1 / 64, le=64)] = 1
    pins: Annotated[list[dict[str, Any]], Field(max_length=MOST_PINS)] = []
    name: str = ""
    base: str | None = None  # the file or ready lesson that this one is named after
    choice: str = ""
    motion: bool = False
    in_view: bool = False
    if_taken: folder.IfTaken = None


class Session:
    def __init__(self, source: str | None, opened: Opened, scratch: Path, compiled: Path) -> None:
        self.scratch, self.own_scenes = scratch, opened.lesson.own_scene or []
        self.explorer, self._rendering = Explorer(), Lock()
        self.render: render.Render | None = None
        # The still in view never waits for the rest of the storyboard.
        self.front, self.back = Easel(scratch, compiled, 2), Easel(scratch, compiled, 5)
        self.palette = palette_css(theme_for(opened.lesson.theme, opened.lesson.background))
        base = source or (DEFAULT_LESSON if opened.file else None)
        self._opening = {"launch": secrets.token_hex(8), "lesson": _described(opened, base)}
        script_for(self.explorer.runs.of(opened.lesson))  # a mistake in the command is told in its terminal

    def close(self) -> None:
        for easel in (self.front, self.back):
            easel.stop()
        if self.render:
            self.render.cancel()
        cache.trim()

    def _lesson(self, settings: Values) -> Lesson:
        return lesson_of(settings, self.own_scenes)

    def opening(self, question: Question) -> Answer:
        return self._opening | {"controls": controls(), "palette": self.palette}

    def sources(self, question: Question) -> Answer:
        return {
            "ready": lesson_summaries(),
            "lessons": folder.listed(folder.LESSONS),
            "samples": list(samples()),
            "tables": folder.listed(folder.TABLES),
            "functions": {name: each.summary for name, each in BUILT_IN.items()},
        }

    def open(self, question: Question) -> Answer:
        """A ready lesson that has no data of its own takes the present table."""
        try:
            opened = opened_file(question.name)
        except InputError:
            if question.name not in ready_lessons():
                raise
            if "data" not in question.settings:
                raise InputError(
                    "This lesson needs your own table. Bring it in with “Table”, and then come back."
                ) from None
            opened = opened_file(question.name, {"data": question.settings["data"]})
        script_for(self.explorer.runs.of(opened.lesson))
        return _described(opened, question.name)

    def table(self, question: Question) -> Answer:
        reading = (question.settings.get(name) or None for name in ("sheet", "encoding"))
        return table_preview(question.name, *reading)

    def run(self, question: Question) -> Answer:
        """With the changes, and with those that were refused too if that is now possible."""
        changes = question.changes
        if question.place is not None:
            changes = changes | {"start": self.explorer.start_at(question.backdrop, question.place)}
        if question.refused and changes and not question.passing:
            with suppress(InputError):
                return self._run(question, question.refused | changes)
        return self._run(question, changes)

    def _run(self, question: Question, changes: Values) -> Answer:
        lesson, dragged = self._lesson(changed(question.settings, changes)), question.place is not None
        if question.passing:
            pictures = self.explorer.passing(lesson, question.backdrop, dragged=dragged)
        else:
            pins = [self._pin(settings) for settings in question.pins]
            pictures = self.explorer.resting(
                lesson, question.backdrop, pins, zoom=question.zoom, dragged=dragged, resend=question.resend
            )
        settings = settings_of(lesson)
        typed = typed_values(settings)
        return pictures | {"settings": settings, "typed": typed, "idle": idle_controls(lesson), "made": list(changes)}

    def _pin(self, settings: Values) -> Lesson | None:
        try:
            return self._lesson(settings)
        except InputError:  # its table has gone, which must not stop the present run
            return None

    def warm(self, question: Question) -> Answer:
        """One after the other, so that the second finds the rasteriser compiled."""
        for easel in (self.front, self.back):
            if not easel.has_begun:
                easel.answer("warm", open_lesson().lesson)
        return {}

    def story(self, question: Question) -> Answer:
        answer = self.back.answer("outline", self._lesson(question.settings))
        return answer | {"problem": for_the_page(answer.get("problem", ""))}

    def frames(self, question: Question) -> Answer:
        """Of one scene or beat."""
        task: Task = "clip" if question.motion else "stills"
        easel = self.front if question.in_view else self.back
        return easel.answer(task, self._lesson(question.settings), question.choice)

    def command(self, question: Question) -> Answer:
        lesson = self._lesson(question.settings)
        return {"command": command_for(lesson, question.base), "is_saved": is_saved(lesson, question.name)}

    def save(self, question: Question) -> Answer:
        with TemporaryDirectory(dir=self.scratch) as scratch:
            file = save_lesson(self._lesson(question.settings), question.name, question.if_taken, Path(scratch))
        return {"file": file, "name": Path(file).stem}

    def start(self, question: Question) -> Answer:
        with self._rendering:
            if self.render and self.render.is_running:
                raise InputError("A render is already running. Wait for it, or cancel it.")
            lesson, out = self._lesson(question.settings), render.output_folder(question.name, question.if_taken)
            opened = Opened(lesson, question.name, _file_of(question.base), {})
            self.render = render.Render(opened, out, self.scratch / "render.log", force=question.if_taken == "force")
        return self.status(question)

    def status(self, question: Question) -> Answer:
        return self.render.status if self.render else {"state": "none"}

    def cancel(self, question: Question) -> Answer:
        if self.render and self.render.is_running:
            self.render.cancel()
        return self.status(question)


def _file_of(base: str | None) -> Path | None:
    """With it, the terminal's renders find the same folder and recordings."""
    try:
        return opened_file(base).file if base else None
    except InputError:  # it has gone, or is a ready lesson without data
        return None


def _described(opened: Opened, base: str | None) -> Answer:
    """`base` is how a command names the lesson that this one began as."""
    is_own = opened.file is not None and base is not None and Path(base).expanduser().is_file()
    file = folder.relative(opened.file) if opened.file and is_own else None
    return {"settings": settings_of(opened.lesson), "name": opened.name, "base": file or base, "file": file}
