"""The types of a lesson's settings, each accepting what people type in a file or after a flag."""

import codecs
import re
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    FiniteFloat,
    ValidationInfo,
    field_validator,
    model_validator,
)

from gdcore.data.dataset import MAX_COLUMNS
from gdcore.data.samples import SHAPES
from gdcore.data.table import MAX_ROWS
from gdcore.models.activations import ACTIVATIONS
from gdcore.models.losses import LOSSES
from gdcore.optimisers import OPTIMISERS
from gdplan.language.locales import locale_named


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, coerce_numbers_to_str=True)

    @field_validator("*", mode="before")
    @classmethod
    def _true_is_no_number(cls, value: Any, info: ValidationInfo) -> Any:
        if isinstance(value, bool) and cls.model_fields[info.field_name or ""].annotation is not bool:
            raise ValueError("it takes a number or a name, not true or false")
        return value


def as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def flattened(value: Any) -> list[Any]:
    """The items of "1,2", ["1,2", "3"] or [[1, 2], [3, 4]]."""
    if isinstance(value, str):
        return [item for item in re.split(r"[\s,;()\[\]]+", value.replace("−", "-")) if item]
    if isinstance(value, list | tuple):
        return [item for part in value for item in flattened(part)]
    return [value]


def _start(value: Any) -> Any:
    if isinstance(value, str) and value.strip().lower() in ("random", "zeros"):
        return value.strip().lower()
    if isinstance(value, str) and "=" in value:
        pairs = re.findall(r"\s*([^=,;]+?)\s*=\s*([^\s,;]+)", value.strip("()[]{} ").replace("−", "-"))
        if len(dict(pairs)) < value.count("="):
            raise ValueError("name each parameter once, as in w=1,b=0")
        value = dict(pairs)
    try:
        if isinstance(value, dict) and value:
            return {name: float(number) for name, number in value.items()}
        if numbers := tuple(map(float, flattened(value))):
            return numbers
    except (TypeError, ValueError):
        pass
    raise ValueError("give a number per parameter, as in 1,0 or w=1,b=0, or the word zeros or random")


def _listed(value: Any) -> list[Any]:
    """Split at commas alone, since a column's name may have spaces."""
    parts = (re.split("[,;]", each) if isinstance(each, str) else [each] for each in as_list(value))
    return [item.strip() if isinstance(item, str) else item for part in parts for item in part if item != ""]


def _hold(value: Any) -> Any:
    items = [f"{name}={held}" for name, held in value.items()] if isinstance(value, dict) else _listed(value)
    try:
        if len(held_values(items)) == len(items):
            return items
    except (ValueError, AttributeError):
        pass
    raise ValueError("name each parameter once: b=0 holds it at 0, and b at its best value")


def held_values(items: list[str]) -> dict[str, float | None]:
    parts = (item.replace("−", "-").partition("=") for item in items)
    return {name.strip(): float(value) if equals else None for name, equals, value in parts}


def _plane(value: Any) -> Any:
    names = _listed(value)
    if names != ["path"] and len(names) != 2:
        raise ValueError("name two parameters, as in w1,w2, or give the word path")
    return names if len(names) == 2 else "path"


def _window(value: Any) -> Any:
    if len(numbers := flattened(value)) not in (2, 4):
        raise ValueError("give four numbers, or two for one parameter: each one's lowest and highest value")
    return [numbers[first : first + 2] for first in range(0, len(numbers), 2)]


def _rising(span: tuple[float, float]) -> tuple[float, float]:
    if not span[1] - span[0] > 1e-9 * max(map(abs, span)) or not 1e-100 < span[1] - span[0] < 1e100:
        raise ValueError("a range goes from its lowest value to a clearly higher one")
    return span


def _levels(value: Any) -> Any:
    items = flattened(value)
    if items == ["path"]:
        return "path"
    is_count = isinstance(value, int) or (len(items) == 1 and str(items[0]) == items[0] and items[0].isdigit())
    return int(items[0]) if is_count else items


def _row_numbers(value: Any) -> Any:
    rows: list[Any] = []
    for item in flattened(value):
        run = re.fullmatch(r"([0-9]{1,7})[-–]([0-9]{1,7})", str(item))
        if run and int(run[1]) > int(run[2]):
            raise ValueError("a range of rows goes from its first to its last, as in 30-32")
        rows += range(int(run[1]), int(run[2]) + 1) if run else [item]
        if len(rows) > MAX_ROWS:
            raise ValueError("that is more rows than a table may have")
    return rows


def _resolution(value: Any) -> Any:
    sides = flattened(re.sub("[x×X]", ",", value) if isinstance(value, str) else value)
    if len(sides) != 2:
        raise ValueError("give a width and a height, as in 1440x1080")
    return sides


def _drawable(size: tuple[int, int]) -> tuple[int, int]:
    width, height = size
    if width % 2 or height % 2:
        raise ValueError("H.264 video needs an even width and height")
    if not 240 <= height <= 4320:
        raise ValueError("the height must be between 240 and 4320 pixels")
    if not 1.33 <= width / height <= 2.4:
        raise ValueError("the layout needs a shape from 4:3 to 21:9")
    return size


def _widths(value: Any) -> Any:
    return flattened(re.sub(r"(?<=\d)[-x×](?=\d)", ",", value) if isinstance(value, str) else value)


def share_in(value: Any) -> float | None:
    """0.25 from itself, from "0.25", "0,25" or "25%". None for what can only be a file's name."""
    if typed := re.fullmatch(r"\s*([-+]?\d*[.,]?\d+(?:e[-+]?\d+)?|nan|inf)\s*(%?)\s*", str(value)):
        return float(typed[1].replace(",", ".")) / (100 if typed[2] else 1)
    return None


def _validation(value: Any) -> Any:
    if (share := share_in(value)) is None:
        return value
    if not 0 < share < 1:
        raise ValueError("give a share of the rows between 0 and 1, as in 0.25, or a second file")
    return share


def _colour(value: str) -> str:
    from PIL.ImageColor import getrgb

    code = value.strip()
    try:
        red, green, blue = getrgb(f"#{code}" if re.fullmatch("[0-9a-fA-F]{6}", code) else code)  # type: ignore[misc]
    except ValueError:
        raise ValueError("give an opaque colour, as in #1B2A41 or white") from None
    return f"#{red:02X}{green:02X}{blue:02X}"


def _encoding(name: str) -> str:
    try:
        return codecs.lookup(name).name
    except LookupError:
        raise ValueError("give an encoding's name, as in cp1251, gb18030 or shift_jis") from None


def _known_locale(name: str) -> str:
    locale_named(name)
    return name


NotationName = Literal["wb", "theta", "ab", "ng"]
Symbols = dict[str, str]
Locale = Annotated[str, AfterValidator(_known_locale)]
Encoding = Annotated[str, AfterValidator(_encoding)]
Strength = Annotated[FiniteFloat, Field(ge=0, le=1e50)]
Decay = Annotated[FiniteFloat, Field(ge=0, lt=1)]
if TYPE_CHECKING:
    OptimizerName = str
    LossName = str
    ActivationName = str
    ShapeName = str
else:
    OptimizerName, LossName = Literal[tuple(OPTIMISERS)], Literal[(*LOSSES, "auto")]
    ActivationName, ShapeName = Literal[tuple(ACTIVATIONS)], Literal[("line", *SHAPES)]
Positive = Annotated[FiniteFloat, Field(gt=0)]
Span = Annotated[tuple[FiniteFloat, FiniteFloat], AfterValidator(_rising)]
Column = int | str
Columns = Annotated[list[Column], BeforeValidator(as_list), Field(max_length=MAX_COLUMNS)]
RowNumbers = Annotated[list[Annotated[int, Field(ge=1)]], BeforeValidator(_row_numbers)]
Names = Annotated[list[str], BeforeValidator(as_list)]
Words = Annotated[list[str], BeforeValidator(flattened)]
Start = Annotated[
    tuple[FiniteFloat, ...] | dict[str, FiniteFloat] | Literal["zeros", "random"], BeforeValidator(_start)
]
Hold = Annotated[list[str], BeforeValidator(_hold)]
Plane = Annotated[tuple[str, str] | Literal["path"], BeforeValidator(_plane)]
Ranges = Annotated[tuple[Span, ...], BeforeValidator(_window)]
Levels = Annotated[
    Annotated[int, Field(ge=1, le=60)]
    | Annotated[list[FiniteFloat], Field(min_length=1, max_length=60)]
    | Literal["path"],
    BeforeValidator(_levels),
]
Resolution = Annotated[tuple[int, int], BeforeValidator(_resolution), AfterValidator(_drawable)]
Colour = Annotated[str, AfterValidator(_colour)]
Rates = Annotated[list[Positive], BeforeValidator(flattened), Field(min_length=1, max_length=4)]
FormatName = Literal["mp4", "gif", "webm", "png", "pptx", "html", "pdf", "worksheet", "playground"]
Formats = Annotated[tuple[FormatName, ...], BeforeValidator(flattened), Field(min_length=1)]
Widths = Annotated[list[Annotated[int, Field(ge=1)]], BeforeValidator(_widths), Field(min_length=1)]
Validation = Annotated[float | str, BeforeValidator(_validation)]
Points = list[Annotated[list[FiniteFloat | str], Field(min_length=2, max_length=MAX_COLUMNS + 1)]]


class Generate(Settings):
    """Rows scattered around y = slope · x + intercept, or in one of the named shapes."""

    shape: ShapeName = "line"
    slope: FiniteFloat | None = None
    intercept: FiniteFloat = 0.0
    noise: Annotated[FiniteFloat, Field(ge=0, le=1e50)] | None = None
    rows: Annotated[int, Field(ge=2, le=MAX_ROWS)] | None = None
    x: Span = (0.0, 1.0)

    @model_validator(mode="after")
    def _suits_its_shape(self) -> Self:
        if self.shape == "line" and self.slope is None:
            raise ValueError("it needs a value for slope, or a shape")
        if self.shape != "line" and (self.slope is not None or self.intercept or self.x != (0.0, 1.0)):
            raise ValueError(f"it takes slope, intercept and x for a line, but its shape is {self.shape}")
        return self
