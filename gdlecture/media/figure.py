"""The static figure: the surface beside the labelled contour map; for one parameter, its curve."""

from itertools import pairwise
from pathlib import Path

import matplotlib.style
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator
from mpl_toolkits.mplot3d import Axes3D
from mpl_toolkits.mplot3d.art3d import Poly3DCollection

from gdcore import InputError, Window
from gdcore.arrays import Array
from gdcore.landscape.field import Field
from gdlecture.rendering.folder import write_whole
from gdlecture.rendering.protection import Protection
from gdplan.assets import ASSETS
from gdplan.geometry.maps.landscape import Landscape, level_names
from gdplan.geometry.route import Route
from gdplan.geometry.surface.mesh import Mesh
from gdplan.geometry.surface.relief import relief_of
from gdplan.language.locales import locale_named
from gdplan.language.named_values import script_for
from gdplan.language.numerals import compact, numeral
from gdplan.language.phrases import plain
from gdplan.language.styles import roles_of
from gdplan.look import Look, Role, Theme, ramp_colours
from gdplan.plan import Planner
from gdplan.run import Run

FORMATS = (".png", ".svg", ".pdf")
MAP_ASPECT, MOST_ARROWS, MOST_DOTS = 1.15, 60, 2000


def write_figure(run: Run, path: Path, protection: Protection) -> None:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"--plot writes {', '.join(FORMATS)}, and {path} is none of them.")
    write_whole(path, lambda draft: _save(run.flat, draft), protection)


def _save(run: Run, path: Path) -> None:
    theme, script = Look.of(run.lesson).theme, script_for(run)
    labels = ("first", "second", "loss", "start", "minimum")
    names = {name: plain(script(f"label.{name}")) for name in labels} | {
        "compressed": plain(script("height.compressed"))
    }
    font_manager.fontManager.addfont(ASSETS / "fonts" / "Inter-Regular.otf")
    style = {
        "font.family": ["Inter", "DejaVu Sans"],
        "font.size": 13,
        "text.parse_math": False,  # a $ in a column's name is a dollar sign
        "svg.hashsalt": "gdlecture",
        **dict.fromkeys(("figure.facecolor", "axes.facecolor"), theme[Role.BACKGROUND]),
        **dict.fromkeys(("xtick.color", "ytick.color"), theme[Role.MUTED]),
        "text.color": theme[Role.INK],
        "axes.edgecolor": theme[Role.RULE],
        "grid.color": theme[Role.GRID],
    }
    with matplotlib.style.context(["default", style]):
        notes = Planner("", run, script).notes(rows=False)
        if run.objective.size == 1:
            figure = _curve(run, theme, names)
        else:
            figure = _surface_and_map(run, theme, names)
            notes += [] if Landscape.of(run).one_scale else [script("note.two_scales")]
        figure.text(0.02, 0.02, "; ".join(map(plain, notes)), color=theme[Role.MUTED])
        figure.savefig(path)


def _curve(run: Run, theme: Theme, names: dict[str, str]) -> Figure:
    figure = Figure(figsize=(11, 7), dpi=150)
    axes, trajectory = figure.add_axes((0.12, 0.16, 0.85, 0.79)), run.trajectory
    window = Landscape.of(run, margin=0.3).profile()
    across = np.linspace(*window.span(0), 400)[:, None]
    losses = run.objective.value(across)
    in_reach = np.abs(losses - window.centre[1]) < 2 * window.size[1]  # no line joins the two sides of a pole
    axes.plot(across, np.where(in_reach, losses, np.nan), color=theme[Role.LOSS], lw=2.5)
    points = np.column_stack([trajectory.params, trajectory.losses])
    shown = points[np.logical_and.accumulate(window.holds(points))]
    if 0 < len(shown) < len(points):
        leaving = points[len(shown)]
        edge = shown[-1] + 0.999 * window.share_inside(shown[-1], leaving) * (leaving - shown[-1])
        _arrows(axes, np.array([shown[-1], edge]), window, theme)
    _arrows(axes, shown[:: run.lesson.arrow_every], window, theme)
    axes.plot(*shown[:MOST_DOTS].T, "o", color=theme[Role.INK], ms=5)
    lowest = run.objective.lowest_points
    _landmarks(axes, points, np.column_stack([lowest, run.objective.value(lowest)]), theme, names)
    axes.set(xlim=window.span(0), ylim=window.span(1))
    axes.set_xlabel(names["first"], color=theme[Role.SLOPE], labelpad=8)
    axes.set_ylabel(names["loss"], color=theme[Role.LOSS], labelpad=8)
    axes.grid()
    _number(axes.xaxis, 8, run)
    _number(axes.yaxis, 6, run)
    return figure


def _surface_and_map(run: Run, theme: Theme, names: dict[str, str]) -> Figure:
    figure = Figure(figsize=(15, 7), dpi=150)
    surface = figure.add_axes((0.06, 0.07, 0.40, 0.9), projection="3d", computed_zorder=False)
    chart = figure.add_axes((0.58, 0.14, 0.41, 0.78))
    _surface(surface, run, theme, names)
    _contour_map(chart, run, theme, names)
    for axes, padding, ticks in ((surface, 16, 4), (chart, 8, 6)):
        axes.set_xlabel(names["first"], color=theme[roles_of(run)[0]], labelpad=padding)
        axes.set_ylabel(names["second"], color=theme[roles_of(run)[1]], labelpad=padding)
        _number(axes.xaxis, ticks, run)
        _number(axes.yaxis, ticks, run)
    return figure


def _number(axis: Axis, ticks: int, run: Run) -> None:
    axis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 10]))
    locale = locale_named(run.lesson.locale)
    write = compact if np.abs(axis.get_view_interval()).max() >= 1e5 else numeral
    axis.set_major_formatter(FuncFormatter(lambda value, _: locale(write(value, 10))))


def _surface(axes: Axes3D, run: Run, theme: Theme, names: dict[str, str]) -> None:
    relief = relief_of(run)
    terrain, levels, viewpoint = relief.terrain, relief.levels, relief.viewpoint
    eye = 1e3 * viewpoint.eye  # far away, as this picture has no perspective
    mesh = Mesh.of(terrain.share(terrain.field.losses), rim=1.0)
    ground = terrain.window.low + mesh.ground * terrain.window.size
    corners = np.column_stack([ground, mesh.shares])[mesh.triangles]
    colours = ramp_colours(theme.surface_ramp, np.abs(mesh.shares[mesh.triangles].mean(axis=1)) ** 0.55)
    # Only the top side, so that the path shows through the near wall.
    sides = np.diff(terrain.place(corners[..., :2], terrain.tall * corners[..., 2]), axis=1)
    top = np.cross(sides[:, 0], sides[:, 1]) @ eye > 0
    corners, colours = corners[top], colours[top]
    axes.add_collection3d(
        Poly3DCollection(corners, facecolors=colours, edgecolors=colours, linewidths=0.4, rasterized=True)
    )
    for edge in terrain.field.contour(terrain.ceiling):
        axes.plot(*edge.T, 1.0, color=theme[Role.INK], alpha=0.7, lw=1.2)
    for level in levels[levels < terrain.ceiling]:
        for line in terrain.field.contour(level):
            seen = ~terrain.hides(terrain.place(line, terrain.height(level)), eye)
            axes.plot(*line.T, np.where(seen, terrain.share(level), np.nan), color=theme[Role.INK], alpha=0.35, lw=0.8)
    route = Route.of(run.trajectory, terrain.window, terrain.ceiling)
    hidden = terrain.hides(terrain.place(route.points, terrain.height(route.losses)), eye)
    heights = terrain.share(route.losses)
    for kept, opacity in ((route.inside, 0.3), (route.inside & ~hidden, 1.0)):
        axes.plot(*route.points.T, np.where(kept, heights, np.nan), color=theme[Role.INK], alpha=opacity, lw=2.2)
    steps = np.flatnonzero(route.is_step & route.inside & ~hidden)[:6]
    axes.plot(*route.points[steps].T, heights[steps], "o", color=theme[Role.INK], ms=4)
    if not route.leaves and route.inside[-1]:
        axes.plot(*route.points[-1], heights[-1], "o", color=theme[Role.LOSS], ms=11)
    axes.set(xlim=terrain.window.span(0), ylim=terrain.window.span(1), zlim=(0, 1))
    ticks = terrain.loss_ticks()
    axes.set_zticks(terrain.share(np.array(list(ticks))), list(map(locale_named(run.lesson.locale), ticks.values())))
    axes.set_zlabel(names["compressed" if terrain.knee else "loss"], color=theme[Role.LOSS], labelpad=14)
    axes.set_proj_type("ortho")
    axes.set_box_aspect((*terrain.sides, terrain.tall), zoom=0.95)
    axes.view_init(*np.degrees([viewpoint.elevation, viewpoint.azimuth]))
    for axis in (axes.xaxis, axes.yaxis, axes.zaxis):
        axis.set_pane_color((0, 0, 0, 0))


def _contour_map(axes: Axes, run: Run, theme: Theme, names: dict[str, str]) -> None:
    landscape, trajectory, ink = Landscape.of(run), run.trajectory, theme[Role.INK]
    window = landscape.window(MAP_ASPECT)
    field = Field.sample(run.objective, window, 201)
    levels, grid = landscape.levels_in(field, 10), (*np.moveaxis(field.points, -1, 0), field.losses)
    shades = ramp_colours(theme.map_ramp, np.linspace(0, 1, len(levels) + 1))
    axes.contourf(*grid, levels=[-1e300, *levels, 1e300], colors=shades)
    axes.contour(*grid, levels=levels, colors=[theme.contour_line], linewidths=1)
    route = Route.of(trajectory, window)
    taken = window.share(np.vstack([route.points, run.objective.optimum.params]))
    for level, name, shade in zip(levels, level_names(levels), shades, strict=False):
        spots = window.share(np.vstack([window.low, *field.contour(level)]))
        to_edge = 0.5 - np.abs(spots - 0.5).max(axis=1)
        room = np.minimum(np.linalg.norm(spots[:, None] - taken, axis=2).min(axis=1), 1.5 * to_edge)
        if room.max() > 0.06:
            taken = np.vstack([taken, spots[room.argmax()]])
            plate = {"facecolor": shade, "edgecolor": "none", "pad": 2}
            axes.text(
                taken[-1, 0],
                taken[-1, 1],
                locale_named(run.lesson.locale)(name),
                transform=axes.transAxes,
                ha="center",
                va="center",
                size=11,
                color=theme[Role.LOSS],
                bbox=plate,
            )
    axes.plot(*route.points.T, color=ink, lw=1.2)
    steps = np.append(np.arange(0, route.steps[-1], run.lesson.arrow_every), route.steps[-1])
    _arrows(axes, trajectory.at(steps), window, theme)
    _landmarks(axes, trajectory.params, run.objective.lowest_points, theme, names)
    axes.set(xlim=window.span(0), ylim=window.span(1), box_aspect=1 / MAP_ASPECT)


def _arrows(axes: Axes, corners: Array, window: Window, theme: Theme) -> None:
    arrow = {"arrowstyle": "-|>", "color": theme[Role.INK], "lw": 1.8, "shrinkA": 0, "shrinkB": 0}
    for tail, tip in pairwise(corners[: MOST_ARROWS + 1]):
        if np.linalg.norm((tip - tail) / window.size) > 0.015:
            axes.annotate("", tuple(tip), tuple(tail), arrowprops=arrow)


def _landmarks(axes: Axes, path: Array, minima: Array, theme: Theme, names: dict[str, str]) -> None:
    plate = {"boxstyle": "round", "facecolor": theme[Role.BACKGROUND], "edgecolor": "none", "alpha": 0.85}
    for name, point, marker, size in [("start", path[0], "o", 9), *(("minimum", each, "*", 15) for each in minima)]:
        axes.plot(*point, marker, color=theme[Role.LOSS], ms=size)
        offset, side = ((12, -18), "left") if point[0] > path[:3, 0].mean() else ((-12, -18), "right")  # off the path
        axes.annotate(names[name], tuple(point), offset, textcoords="offset points", ha=side, bbox=plate)
