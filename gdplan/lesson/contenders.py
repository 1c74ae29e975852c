"""The runners of a race, as people type them."""

import re
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from gdplan.lesson.setting_types import Decay, OptimizerName, Positive, Settings, as_list, flattened


class Contender(Settings):
    """One runner in a race. Without `lr`, its rate is tuned."""

    optimizer: OptimizerName
    lr: Positive | None = None
    momentum: Decay | None = None
    beta2: Decay | None = None
    batch_size: Annotated[int, Field(ge=1)] | None = None
    name: str | None = None


def _contender(value: Any) -> Any:
    """From "adam" or "adam:lr=0.1,beta2=0.9"."""
    if not isinstance(value, str):
        return value
    optimizer, *settings = flattened(re.sub(r"\s*=\s*", "=", value).replace(":", ",")) or [""]
    if not all("=" in setting for setting in settings):
        raise ValueError("give one optimiser and its settings, as in adam:lr=0.1")
    return {
        "optimizer": optimizer.lower(),
        **dict(setting.replace("-", "_", setting.startswith("batch-")).split("=", 1) for setting in settings),
    }


Contenders = Annotated[
    list[Annotated[Contender, BeforeValidator(_contender)]], BeforeValidator(as_list), Field(min_length=1, max_length=6)
]
