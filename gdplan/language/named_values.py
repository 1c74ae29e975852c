"""The named values that any sentence may use."""

import re
from dataclasses import replace
from pathlib import Path

from gdcore import InputError
from gdplan.language.locales import locale_named
from gdplan.language.numerals import exact, numeral, to_decimals, trimmed
from gdplan.language.phrases import Phrase, number
from gdplan.language.script import Script, literal, standard_texts
from gdplan.language.styles import Styles, stable_limit
from gdplan.look import Role
from gdplan.run import Run


def own_scenes(run: Run) -> dict[str, Path]:
    """By name, which is the file's."""
    files = {Path(file).stem: Path(file) for file in run.lesson.own_scene or ()}
    for name in files:
        if not re.fullmatch(r"[\w-]+", name) or any(text_id.startswith(f"{name}.") for text_id in standard_texts()):
            raise InputError(f"A scene of your own cannot be called {name!r}. Give its file another name.")
    return files


def script_for(run: Run) -> Script:
    own_title = {"title.heading": literal(run.lesson.title)} if run.lesson.title else {}
    script = about(run, Script((run.lesson.text or {}) | own_title, own_scenes(run)))
    script.check_names()
    return script


def about(run: Run, script: Script) -> Script:
    """The same texts, with this run's variants and values."""
    script, trajectory = script.for_kinds(run.kinds), run.trajectory
    styles = Styles.of(run)
    script.locale, script.second_leads = locale_named(run.lesson.locale), styles.order[0] == 1
    values = script.values = run.explainer.values(script)
    places = (0, len(run.pair) - 1)  # with one parameter, both names stand for it
    values |= {name: run.symbol(place) for name, place in zip("wb", places, strict=True)}
    for name, place in zip(("slope", "intercept"), places, strict=True):
        values[name] = tuple(replace(span, role=styles.roles[place]) for span in run.word(script, place))
    if batches := trajectory.method.batches:
        values["batch"] = script("word.one_row" if batches.size == 1 else "word.rows", count=count(batches.size))
    size = run.whole.objective.size
    values |= {
        "loss": script.word("loss", values["L"]),
        "error": script.word("error", values["e"]),
        "prediction": script.word("prediction", values["y_hat"]),
        "learning_rate": script.word("learning_rate", values["eta"]),
        "optimizer": script(f"optimizer.{trajectory.method.optimiser.name}"),
        "lr": number(exact(trajectory.lr), Role.RATE),
        "good_lr": number(exact(run.whole.good_lr), Role.RATE),
        "lr_limit": number(stable_limit(run), Role.RATE),
        "steps": counted_steps(script, trajectory.steps),
        "parameters": count(size),
        "both": script("word.both", count=count(size)),
        "others": script("word.others", count=count(size - 1), name=values["intercept"]),
        "likewise": script("word.likewise", name=values["b"]),
    }
    moments = {
        "start": (trajectory.params[0], trajectory.losses[0]),
        "final": (trajectory.params[-1], trajectory.losses[-1]),
        "best": (run.objective.optimum.params, run.objective.optimum.loss),
    }
    for moment, (point, loss) in moments.items():
        values[f"{moment}_loss"] = number(trimmed(styles.loss(loss)), Role.LOSS)
        for name, place in zip("wb", places, strict=True):
            value = point[run.pair[place]]
            typed = moment == "start" and run.whole.start.tolist().count(value)
            text = numeral(value, 6) if typed else trimmed(styles.params[place](value))
            values[f"{moment}_{name}"] = number(text, styles.roles[place])
    return script


def count(value: int) -> Phrase:
    return number(to_decimals(value, 0))


def counted_steps(script: Script, steps: int) -> Phrase:
    return script("word.one_step" if steps == 1 else "word.steps", count=count(steps))
