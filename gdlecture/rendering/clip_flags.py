"""The flags that a clip was rendered with. Those that it shows travel in it; the rest stay on this computer."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from gdlecture.rendering.cache import cache_folder
from gdlecture.rendering.checksums import digest
from gdplan.lesson.reading import Opened

Flags = Mapping[str, Any]

#: What the picture itself shows. Any setting that is not listed here is private.
SHOWN = frozenset({
    "loss", "huber_delta", "ridge", "lasso", "intercept", "scale", "optimizer", "momentum", "beta2", "batch_size",
    "lr", "start", "steps", "tolerance", "rates", "contender", "race_on", "window", "levels", "arrow_every",
    "theme", "background", "notation", "pace", "captions", "titles", "questions", "degree",
    "hidden", "activation", "schedule", "warmup", "epochs", "locale", "plain_scene",
})  # fmt: skip
#: The lecturer's words, which are public only in a clip that says them.
WORDS = frozenset({"x", "y", "x_label", "y_label", "title"})
#: What the clip's file or the deck decides, and what runs code.
NOT_KEPT = frozenset(
    {"own_scene", "voice", "narrate", "scene", "format", "split", "loop", "quality", "resolution", "fps"}
)
DATA = "data"  # kept only as the fact that it was given: a deck never chooses which file is read


def flags_of(opened: Opened) -> dict[str, Any]:
    """What was given on top of the lesson's file, as plain values."""
    given = opened.overrides.keys()
    values = opened.lesson.model_dump(mode="json", include=given - NOT_KEPT - {DATA, "points"}, exclude_none=True)
    return values | ({DATA: True} if given & {DATA, "points"} else {})


def public(flags: Flags, said: str) -> dict[str, Any]:
    """Those that a clip may carry, whose title and sentences are `said`."""

    def is_said(value: object) -> bool:
        if isinstance(value, list):
            return all(map(is_said, value))
        return isinstance(value, int) or bool(re.search(rf"(?<!\w){re.escape(str(value))}(?!\w)", said))

    return {
        name: value
        for name, value in flags.items()
        if name in SHOWN or (name in WORDS and f"{name}_label" not in flags and is_said(value))
    }


def private_key(flags: Flags) -> str:
    """Tells one set of private values from another. Empty where there are none."""
    return digest(json.dumps(values, sort_keys=True)) if (values := _private(flags)) else ""


def remember(flags: Flags) -> None:
    if key := private_key(flags):
        with suppress(OSError):  # `refresh` then asks for them
            (folder := cache_folder() / "flags").mkdir(exist_ok=True)
            (folder / key).write_text(json.dumps(_private(flags)))


def recall(key: str) -> Flags | None:
    try:
        values = dict(json.loads((cache_folder() / "flags" / key).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None
    return values if private_key(values) == key else None


def _private(flags: Flags) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if name not in SHOWN and name != DATA}
