"""The settings of a lesson. File keys, flags, their help and the reference page all come from this model."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import Field, field_validator, model_validator

from gdcore.data.samples import SHAPES
from gdcore.models.terms import MOST_DEGREE
from gdplan.lesson import setting_types
from gdplan.lesson.contenders import Contenders
from gdplan.lesson.setting_types import Positive, Settings


@dataclass(frozen=True)
class Setting:
    """What the model knows about a setting beyond its type."""

    group: str
    help: str
    example: Any = None
    flag: bool = True  # false for what only a file can hold
    in_file: bool = True  # false for what only a flag can give
    repeated: bool = False


_data, _descent, _scenes, _look, _output = (
    partial(Setting, group) for group in ("Data", "Descent", "Scenes", "Look", "Output")
)


class Lesson(Settings):
    data: Annotated[str | None, _data("A table file (CSV, text or a workbook) or a sample's name.", "my.csv")] = None
    points: Annotated[
        setting_types.Points | None, _data("Rows typed in: x then y.", [[1, 2], [2, 2.5], [3, 4]], flag=False)
    ] = None
    generate: Annotated[
        setting_types.Generate | None,
        _data(
            "Rows made up around a line; or with shape: moons, xor, circles, spiral, blobs or wave.",
            {"slope": 2, "intercept": 1, "noise": 0.5, "rows": 30, "x": [0, 3]},
            flag=False,
        ),
    ] = None
    function: Annotated[
        str | None,
        _data("In place of data: a built-in surface's name, or a formula in one or two variables.", "x^2 + 3*y^2"),
    ] = None
    x: Annotated[
        setting_types.Columns | None, _data("The input columns, by name or number; or all.", "hours", repeated=True)
    ] = None
    y: Annotated[setting_types.Column | None, _data("The column to predict, by name or number.", "score")] = None
    x_label: Annotated[
        setting_types.Names | None, _data("What to call x on screen.", "hours of study", repeated=True)
    ] = None
    y_label: Annotated[str | None, _data("What to call y on screen.", "exam score")] = None
    sheet: Annotated[str | None, _data("The workbook's sheet; by default the first with data.", "Sheet2")] = None
    encoding: Annotated[
        setting_types.Encoding | None,
        _data("The file's encoding, where it is neither Unicode nor Western European.", "cp1251"),
    ] = None
    missing: Annotated[
        setting_types.Names | None, _data("A further marker of a missing value.", ["-200"], repeated=True)
    ] = None
    skip_rows: Annotated[
        setting_types.RowNumbers | None,
        _data("Rows of the file to leave out, numbered as a spreadsheet does: 2,7 or 30-32.", [2, 7], repeated=True),
    ] = None
    decimal: Annotated[
        Literal["point", "comma"] | None, _data("The decimal mark, where the file leaves it open.", "comma")
    ] = None
    validation: Annotated[
        setting_types.Validation | None,
        _data("Rows kept out of training, to test on: a share of them, or a second file.", 0.25),
    ] = None

    loss: Annotated[
        setting_types.LossName,
        _descent(
            "What is minimised; with the notation ng, by default half-mse. auto is logistic for classes, else mse."
        ),
    ] = "mse"
    huber_delta: Annotated[Positive, _descent("The error beyond which Huber's loss grows linearly.")] = 1.0
    ridge: Annotated[setting_types.Strength, _descent("λ: adds λ·Σw² to the loss. Never on the intercept.")] = 0.0
    lasso: Annotated[
        setting_types.Strength, _descent("λ: adds λ·Σ|w| to the loss. Never on the intercept; gd only.")
    ] = 0.0
    intercept: Annotated[bool, _descent("Whether the fit has one.")] = True
    degree: Annotated[
        int,
        Field(ge=1, le=MOST_DEGREE),
        _descent("Above 1, the model is a polynomial with all products of its columns."),
    ] = 1
    hidden: Annotated[
        setting_types.Widths | None, _descent("Makes the model a network: the units in each hidden layer.", [8, 8])
    ] = None
    activation: Annotated[setting_types.ActivationName, _descent("The bend in each hidden unit.")] = "tanh"
    hold: Annotated[
        setting_types.Hold | None,
        _descent("Parameters that do not move: b=0, or b for its best value.", ["b"], repeated=True),
    ] = None
    scale: Annotated[
        Literal["auto", "none", "min-max", "standard"],
        _descent("How x is rescaled. auto takes the mildest that leaves a bowl rather than a ravine."),
    ] = "auto"
    optimizer: Annotated[setting_types.OptimizerName, _descent("The update rule, as PyTorch has it.")] = "gd"
    momentum: Annotated[
        setting_types.Decay | None, _descent("β of momentum and nesterov, and β₁ of adam; by default 0.9.", 0.9)
    ] = None
    beta2: Annotated[
        setting_types.Decay | None,
        _descent("The decay of squared gradients; by default 0.99 for rmsprop, 0.999 for adam.", 0.99),
    ] = None
    batch_size: Annotated[int | None, Field(ge=1), _descent("Rows per step; by default all.", 8)] = None
    lr: Annotated[Positive | None, _descent("The learning rate; by default one that works well.", 0.1)] = None
    schedule: Annotated[
        str | None,
        _descent(
            "How the rate falls: constant, step:every=100,factor=0.5, exponential:factor=0.99 or cosine.", "cosine"
        ),
    ] = None
    warmup: Annotated[
        int, Field(ge=0, le=1_000_000), _descent("Steps over which the rate first rises from near 0.")
    ] = 0
    start: Annotated[
        setting_types.Start | None, _descent("Where to start: 1,0 or w=1,b=0 or zeros or random.", [0, 0])
    ] = None
    steps: Annotated[
        int | None, Field(ge=1, le=1_000_000), _descent("How many steps; with a tolerance, at most.", 100)
    ] = None
    epochs: Annotated[
        int | None, Field(ge=1, le=1_000_000), _descent("In place of steps: how many passes through the rows.", 20)
    ] = None
    tolerance: Annotated[
        Positive | None, _descent("Stop at the first step whose absolute changes sum to less.", 0.001)
    ] = None
    seed: Annotated[int, Field(ge=0, lt=2**32), _descent("Fixes everything that is random.")] = 0
    tuned: Annotated[
        setting_types.Words | None,
        _descent(
            "Settings that suit only this data and model. Other data, or a network, drops them.", ["lr"], flag=False
        ),
    ] = None

    scene: Annotated[
        setting_types.Words | None,
        _scenes("Which scenes, in order. surface:descent takes one beat.", ["surface"], repeated=True),
    ] = None
    plain_scene: Annotated[
        setting_types.Words | None,
        _scenes(
            "Scenes that show plain descent on all rows, in place of the lesson's run.", ["contour"], repeated=True
        ),
    ] = None
    own_scene: Annotated[
        setting_types.Words | None,
        _scenes(
            "A Python file with a scene of your own. It is run, so a lesson file cannot name it.",
            repeated=True,
            in_file=False,
        ),
    ] = None
    rates: Annotated[
        setting_types.Rates | None, _scenes("The rates that learning-rate compares.", [0.01, 0.1, 0.3], repeated=True)
    ] = None
    contender: Annotated[
        Contenders | None,
        _scenes("Who runs in race: an optimiser, with any settings of its own.", ["gd", "adam:lr=0.1"], repeated=True),
    ] = None
    race_on: Annotated[Literal["map", "surface"], _scenes("Where race is run.")] = "map"
    plane: Annotated[
        setting_types.Plane | None,
        _scenes("What landscapes show of more than two parameters: two of them, or path.", ["w1", "w2"], repeated=True),
    ] = None
    window: Annotated[
        setting_types.Ranges | None,
        _scenes("The parameter ranges in view: low,high,low,high.", [[-1, 3], [0, 4]], repeated=True),
    ] = None
    levels: Annotated[
        setting_types.Levels | None,
        _scenes("Contour levels: a count, the values, or path for the losses met.", 12, repeated=True),
    ] = None
    arrow_every: Annotated[int, Field(ge=1), _scenes("Steps per arrow on the contour map.")] = 1

    quality: Annotated[
        Literal["draft", "hd", "4k"], _look("854x480 at 15 fps, 1920x1080 at 30 or 3840x2160 at 30.")
    ] = "hd"
    resolution: Annotated[setting_types.Resolution | None, _look("Overrides the quality's size.", "1440x1080")] = None
    fps: Annotated[int | None, Field(ge=1, le=120), _look("Overrides the quality's frame rate.", 60)] = None
    theme: Annotated[
        Literal["dark", "light"] | None, _look("The colours: dark, unless the background is light.", "light")
    ] = None
    background: Annotated[
        setting_types.Colour | None, _look("Your slides' own background, as #RRGGBB or a colour's name.", "#FFFFFF")
    ] = None
    notation: Annotated[
        setting_types.NotationName,
        _look("The symbols: w, b, η, L; or θ₁, θ₀, α, J; or a, b, η, L; or those of Andrew Ng's course."),
    ] = "wb"
    symbols: Annotated[setting_types.Symbols | None, _look("Replaces any one symbol.", {"rate": "γ"}, flag=False)] = (
        None
    )
    locale: Annotated[setting_types.Locale | None, _look("How numbers are written, as de or fr_CH.", "de")] = None
    title: Annotated[str | None, _look("The lecture's title.", "Week 2: gradient descent")] = None
    pace: Annotated[Positive, Field(ge=0.1, le=10), _look("2 is twice as fast.")] = 1.0
    captions: Annotated[bool, _look("Whether each sentence is drawn under the picture.")] = True
    titles: Annotated[bool, _look("Whether each scene shows its title.")] = True
    questions: Annotated[bool, _look("Whether the lecture stops to let the viewer predict.")] = True
    text: Annotated[
        dict[str, str] | None,
        _look("Replaces any title or sentence, by its id.", {"surface.title": "Downhill"}, flag=False),
    ] = None

    format: Annotated[setting_types.Formats, _output("Which files to write.", repeated=True)] = ("mp4",)
    split: Annotated[Literal["scene", "beat"], _output("What one slide holds.")] = "scene"
    loop: Annotated[bool, _output("Whether a deck's clips repeat.")] = False
    variants: Annotated[int, Field(ge=1, le=200), _output("How many different worksheets.")] = 1
    narrate: Annotated[bool, _output("Whether the sentences are spoken.")] = False
    voice: Annotated[str | None, _output("A Piper voice's name, or its .onnx file.", "en_US-ljspeech-medium")] = None
    recordings: Annotated[
        str | None, _output("A folder of your own sound files, one per beat, as surface.start.wav.", "recordings")
    ] = None

    @model_validator(mode="before")
    @classmethod
    def _with_its_usual_loss(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        recipe = given.get("generate")
        if isinstance(recipe, dict) and (shape := SHAPES.get(str(recipe.get("shape")))) and shape.classes:
            return {"loss": "logistic"} | given
        # That course's loss has 1/2m before its sum, and the numbers must be those of the formula.
        if given.get("notation") == "ng" and given.get("function") is None:
            return {"loss": "half-mse"} | given
        return given

    @field_validator("x_label")
    @classmethod
    def _blank_is_no_label(cls, labels: list[str] | None) -> list[str] | None:
        return labels if labels and "".join(labels).strip() else None

    @property
    def allows_classes(self) -> bool:
        return self.loss in ("logistic", "auto")


SETTINGS = {
    name: next(item for item in field.metadata if isinstance(item, Setting))
    for name, field in Lesson.model_fields.items()
}
