"""The colours of kinds of rows. They are taken from the quantities', which colour-blind viewers can tell apart."""

from gdplan.look import Role

#: Of the validation rows, and of the loss on them.
VALIDATION = Role.INTERCEPT
#: Class 1 has the colour of the prediction, which is its probability.
_CLASSES = (Role.RATE, Role.PREDICTION, Role.SLOPE, Role.LOSS, Role.INTERCEPT, Role.MUTED)


def class_role(value: int) -> Role:
    return _CLASSES[value % len(_CLASSES)]
