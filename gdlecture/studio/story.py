"""A lecture's scenes and sentences, each with the id and the template that it came from."""

from typing import Any

from gdlecture.pictures.values import written
from gdplan.catalogue import SCENES, Clip, plan_clips
from gdplan.language.named_values import own_scenes, script_for
from gdplan.language.phrases import Phrase, plain
from gdplan.language.script import Script, names_in
from gdplan.run import Run


class TracedScript(Script):
    """Remembers which text each phrase came from. Its copies for other runs add to the same record."""

    def __init__(self, script: Script) -> None:
        vars(self).update(vars(script))
        self.origins: dict[Phrase, list[tuple[str, dict[str, Phrase]]]] = {}

    def exactly(self, text_id: str, **own: Phrase) -> Phrase:
        phrase = super().exactly(text_id, **own)
        self.origins.setdefault(phrase, []).append((text_id, self.values | own))
        return phrase

    def described(self, phrase: Phrase, stem: str) -> dict[str, Any]:
        """Where several texts read the same, it is the one whose id begins with `stem`."""
        origins = sorted(self.origins.get(phrase, []), key=lambda origin: not origin[0].startswith(stem))
        if not origins:
            return {"phrase": written(phrase), "id": None}
        text_id, values = origins[0]
        template = self.texts[text_id]
        shown = {name: plain(values[name]) for name in names_in(template)}
        return {"phrase": written(phrase), "id": text_id, "template": template, "values": shown}


def outline(run: Run) -> dict[str, Any]:
    script = TracedScript(script_for(run))
    return {"scenes": [_scene(clip, script) for clip in plan_clips(run, script)]}


def offered_scenes(run: Run) -> dict[str, str]:
    """Each that this kind of lesson can show, with its summary."""
    ours = {
        name: entry.summary
        for name, entry in SCENES.items()
        if entry.needs <= run.explainer.offers or name in run.scenes
    }
    return ours | dict.fromkeys(own_scenes(run), "A scene of your own.")


def clip_of(run: Run, choice: str) -> Clip:
    """One scene, or one beat of it."""
    return plan_clips(Run(run.lesson.model_copy(update={"scene": [choice]}), run.trajectory))[0]


def _scene(clip: Clip, script: TracedScript) -> dict[str, Any]:
    scene = clip.choice.partition(":")[0]
    beats = [{"name": name} | script.described(beat.sentence, f"{scene}.{name}") for name, beat in clip.beats.items()]
    return {"choice": clip.choice, "title": script.described(clip.plan.frame.title, f"{scene}.title"), "beats": beats}
