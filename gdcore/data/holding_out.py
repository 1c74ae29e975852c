"""The rows that a fit trains on, and those that it is tested on."""

from dataclasses import replace
from numbers import Real

from gdcore.data.dataset import Dataset
from gdcore.errors import LAST_SEED, InputError, whole_number

#: Rows of their own, or the share of the data's rows to hold out.
Validation = Dataset | float | None


def training_and_validation(
    data: Dataset, validation: Validation, seed: int, *, classes: bool
) -> tuple[Dataset, Dataset | None]:
    """With `classes`, both number their classes alike."""
    if not isinstance(data, Dataset):
        raise InputError("A fit takes a Dataset: make one with gdcore.load(table, x, y) or Dataset.of(x, y).")
    training = data.with_classes() if classes else data
    if validation is None:
        return training, None
    if not isinstance(validation, Dataset | Real):
        raise InputError("validation takes a share of the rows, or a Dataset, as from gdcore.load(file, like=data).")
    if not isinstance(validation, Dataset):
        return training.split(validation, whole_number("seed", seed, 0, LAST_SEED))
    if validation.columns != data.columns:
        raise InputError(f"The validation rows need {data.columns} x columns, as the training rows have.")
    held_out = validation.with_classes_of(training) if classes else validation
    return training, replace(held_out, x_names=data.x_names, y_name=data.y_name)
