"""The videos' colours, as CSS."""

from gdplan.look import Colour, Role, Theme

CLASS_ROLES = (Role.INTERCEPT, Role.SLOPE, Role.LOSS, Role.PREDICTION, Role.RATE, Role.ERROR)


def palette_css(theme: Theme) -> str:
    """Declarations for a rule of the page's root, such as `--ink: #F2F4F8`."""
    colours = {role.name.lower(): theme[role] for role in Role} | {"contour": theme.contour_line}
    for name, ramp in {
        "map": theme.map_ramp,
        "series": theme.series,
        "class": [*map(theme.__getitem__, CLASS_ROLES)],
    }.items():
        colours |= {f"{name}-{index}": colour for index, colour in enumerate(ramp)}
    declarations = [f"--{name}: {_code(colour)};" for name, colour in colours.items()]
    return " ".join([*declarations, f"color-scheme: {'light' if theme.is_light else 'dark'};"])


def _code(colour: Colour) -> str:
    return "#" + bytes(round(255 * channel) for channel in colour).hex().upper()
