"""The runners of a race, as people type them."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from gdcore.descent.schedules import schedule_named
from gdplan.lesson.setting_types import Decay, OptimizerName, Positive, Settings, Start, as_list, flattened


class Contender(Settings):
    """One runner in a race. Without `lr`, its rate is tuned; without `start`, it has the lesson's."""

    optimizer: OptimizerName
    lr: Positive | None = None
    momentum: Decay | None = None
    beta2: Decay | None = None
    batch_size: Annotated[int, Field(ge=1)] | None = None
    schedule: Annotated[str, AfterValidator(lambda text: schedule_named(text).text)] | None = None
    warmup: Annotated[int, Field(ge=0, le=1_000_000)] | None = None
    start: Start | None = None
    name: str | None = None


def _contender(value: Any) -> Any:
    """From "adam", "adam:lr=0.1,beta2=0.9" or "gd:schedule=step:every=20,factor=0.5,start=1,2"."""
    if not isinstance(value, str):
        return value
    optimizer, *items = flattened(re.sub(r"\s*=\s*", "=", value).replace(":", ",")) or [""]
    settings, last = {"optimizer": optimizer.lower()}, ""
    for item in items:
        key, equals, given = item.partition("=")
        key = key.replace("batch-", "batch_")
        if last == "start" and not (equals and key in Contender.model_fields):
            settings[last] += f",{item}"
        elif last == "schedule" and key not in Contender.model_fields:
            settings[last] += f"{',' if ':' in settings[last] else ':'}{item}"
        elif not equals:
            raise ValueError("give one optimiser and its settings, as in adam:lr=0.1")
        elif key in settings:
            raise ValueError(f"it gives {key} twice")
        else:
            settings[last := key] = given
    return settings


Contenders = Annotated[
    list[Annotated[Contender, BeforeValidator(_contender)]], BeforeValidator(as_list), Field(min_length=1, max_length=6)
]
