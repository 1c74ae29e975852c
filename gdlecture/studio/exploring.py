"""What the page draws of a lesson: its run and the pinned ones, on a backdrop that stays while they change."""

import secrets
from dataclasses import dataclass

import numpy as np

from gdcore import InputError
from gdlecture import report
from gdlecture.pictures import Backdrop, palette_css
from gdlecture.pictures.values import Picture, numbers
from gdlecture.studio.controls import for_the_page
from gdlecture.studio.runs import OF_PROBLEM, Recent, Runs, key_of
from gdplan.geometry.route import drawn_steps
from gdplan.language.locales import locale_named
from gdplan.language.styles import stable_limit
from gdplan.lesson.settings import SETTINGS, Lesson
from gdplan.look import theme_for
from gdplan.run import Run

OF_BACKDROP = OF_PROBLEM | {"levels", "notation", "symbols", "locale", "text", "theme", "background"}
OF_LOSS = {name for name, each in SETTINGS.items() if each.group == "Data"} | {"loss", "huber_delta", "ridge", "lasso"}
QUICK = 0.03  # seconds of work on a run


@dataclass
class View:
    """A backdrop that a page is showing, and the last run that came to rest on it."""

    name: str
    key: str
    backdrop: Backdrop
    run: Run


class Explorer:
    def __init__(self) -> None:
        self.runs = Runs()
        self._views: Recent[View] = Recent(8)

    def view(self, name: str) -> View:
        if view := self._views.get(name):
            return view
        raise InputError("This map is out of date. Reload the page.")

    def start_at(self, name: str, place: list[float]) -> list[float]:
        view = self.view(name)
        if len(place) != view.backdrop.flat.objective.size:
            raise InputError("The start needs a number for each axis of the picture.")
        return numbers(
            view.backdrop.start_at(place, view.run.start), 12 if len(place) == view.run.objective.size else 6
        )

    def passing(self, lesson: Lesson, name: str, *, dragged: bool) -> Picture:
        """Of a lesson that is only shown on the way to another, so that speed comes first."""
        view = self._views.get(name)
        if not view or view.key != key_of(lesson, OF_BACKDROP):
            return self.resting(lesson, name, [])
        if dragged and self.runs.seconds_of(view.run.lesson) > QUICK:
            # The rate and the length are chosen afresh once the start rests.
            chosen = view.run.resolved
            lesson = lesson.model_copy(
                update={key: getattr(chosen, key) for key in ("lr", "steps", "epochs", "tolerance")}
            )
        run = self.runs.passing(lesson)
        return {"run": view.backdrop.run_picture(run), "chosen": _chosen(run), "stable_below": _limit(run)}

    def resting(
        self,
        lesson: Lesson,
        name: str,
        pins: list[Lesson | None],
        *,
        zoom: float = 1,
        dragged: bool = False,
        resend: bool = False,
    ) -> Picture:
        """`name` is that of the backdrop which the page has. It is sent another if that one no longer serves."""
        theme = theme_for(lesson.theme, lesson.background)
        key, view = key_of(lesson, OF_BACKDROP), self._views.get(name)
        run = self.runs.of(lesson)
        pinned = [self._pinned(pin, lesson) for pin in pins]
        alike = [each for each in pinned if each and key_of(each.lesson, OF_PROBLEM) == key_of(lesson, OF_PROBLEM)]
        answer: Picture = {}
        if not view or view.key != key or _is_outdated(view, run, dragged=dragged):
            backdrop = Backdrop(run, [each.trajectory for each in alike if each.trajectory.stop != "diverged"], zoom)
            view = View(secrets.token_hex(8), key, backdrop, run)
            self._views.keep(view.name, view)
        if resend or view.name != name:
            look = {"name": view.name, "palette": palette_css(theme), "light": theme.is_light}
            answer["backdrop"] = view.backdrop.picture | look
        view.run = run
        return answer | {
            "run": view.backdrop.run_picture(run),
            "pins": [
                each and (view.backdrop.run_picture(each) if each in alike else _history(each)) for each in pinned
            ],
            "chosen": _chosen(run),
            "stable_below": _limit(run),
            "usual_lr": run.good_lr,
            "subject": _subject(run),
            "notices": [for_the_page(line) for line in report.notices(run)],
        }

    def _pinned(self, pin: Lesson | None, lesson: Lesson) -> Run | None:
        """None where its losses cannot be compared with this lesson's."""
        if pin is None or key_of(pin, OF_LOSS) != key_of(lesson, OF_LOSS) or (pin.generate and pin.seed != lesson.seed):
            return None
        return self.runs.of(pin)


def _is_outdated(view: View, run: Run, *, dragged: bool) -> bool:
    if view.backdrop.flat.is_slice and (run.lesson.plane == "path" or not run.objective.charted):
        return not np.array_equal(run.trajectory.params, view.run.trajectory.params)  # the slice is that run's own
    typed_anew = not dragged and not np.array_equal(run.start, view.run.start)
    return typed_anew and not view.backdrop.landscape.core.holds(view.backdrop.place_of(run))


def _history(run: Run) -> Picture:
    """Of a run on another landscape, only the losses can be shown."""
    steps = drawn_steps(run.trajectory.steps, 600).astype(int)
    return {"steps": steps.tolist(), "losses": numbers(run.trajectory.losses[steps])}


def _chosen(run: Run) -> Picture:
    """What each setting that is left out comes to, as it would be typed."""
    resolved = run.resolved
    start = ", ".join(f"{value:.6g}" for value in run.start[:8].tolist())
    if len(run.start) > 8:
        start += ", …"
    texts = {"start": start, "lr": f"{resolved.lr:.12g}", "steps": str(resolved.steps)}
    return (
        texts
        | {"scale": resolved.scale, "loss": run.explainer.loss_name}
        | ({"tolerance": f"{resolved.tolerance:g}"} if resolved.tolerance else {})
    )


def _limit(run: Run) -> str:
    return locale_named(run.lesson.locale)(stable_limit(run))


def _subject(run: Run) -> Picture:
    counts = {"rows": run.objective.rows, "parameters": run.objective.size}
    if run.objective.rows is None:
        return counts
    return counts | {"x": run.on_rows.fit.data.x_names, "y": run.on_rows.fit.data.y_name}
