"""The videos' colours, as CSS."""

from gdplan.look import Colour, Role, Theme
from gdplan.row_colours import VALIDATION, class_role

CLASS_COLOURS = 6  # after which they come round again


def palette_css(theme: Theme) -> str:
    """Declarations for a rule of the page's root, such as `--ink: #F2F4F8`."""
    colours = {role.name.lower(): theme[role] for role in Role} | {"contour": theme.contour_line}
    colours["validation"] = theme[VALIDATION]
    for name, ramp in {
        "map": theme.map_ramp,
        "series": theme.series,
        "class": [theme[class_role(value)] for value in range(CLASS_COLOURS)],
    }.items():
        colours |= {f"{name}-{index}": colour for index, colour in enumerate(ramp)}
    declarations = [f"--{name}: {_code(colour)};" for name, colour in colours.items()]
    return " ".join([*declarations, f"color-scheme: {'light' if theme.is_light else 'dark'};"])


def _code(colour: Colour) -> str:
    return "#" + bytes(round(255 * channel) for channel in colour).hex().upper()
