"""The `gdlecture` command. Each command imports what it needs, so that none waits for another's libraries."""

import atexit
import gc
import io
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gdcore.errors import InputError
from gdlecture.cli.flags import Command, given, lesson_options
from gdlecture.console import notify
from gdplan.lesson.complaints import unknown_setting
from gdplan.lesson.reading import OTHER_COMMANDS, open_lesson
from gdplan.lesson.writing import HEADING, lesson_toml

if TYPE_CHECKING:
    from gdlecture.rendering.pipeline import Result
    from gdlecture.rendering.pool import Crew

force_option = click.option(
    "--force", is_flag=True, help="Replace files that were edited, or that gdlecture did not write."
)


def render_options(command: Command) -> Command:
    options = (
        click.option("-o", "--out", type=Path, metavar="DIR", help="The output folder. [out/<name>]"),
        click.option("--jobs", type=click.IntRange(1), metavar="N", help="Scenes drawn at once. [one per core]"),
        click.option("--no-cache", is_flag=True, help="Draw everything again, and keep nothing."),
        force_option,
    )
    for option in reversed(options):
        command = option(command)
    return command


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="gdlecture")
def commands() -> None:
    """Lecture videos about gradient descent, from your own data and hyperparameters.

    LESSON is a TOML file or a ready lesson's name; flags override it.
    """


# `./render.sh --help` shows this command's help, and would otherwise give no sign of the rest.
@commands.command(epilog=f"Other commands, each with its own --help: {', '.join(OTHER_COMMANDS)}.")
@click.argument("lesson", required=False)
@render_options
@lesson_options
def render(lesson: str | None, out: Path | None, jobs: int | None, no_cache: bool, force: bool, **flags: Any) -> None:
    """Render the lecture."""
    opened, crew = open_lesson(lesson, given(flags)), click.get_current_context().obj
    from gdlecture.rendering.pipeline import Options, render_lesson

    result = render_lesson(opened, Options(out, jobs, not no_cache, force, crew=crew))
    _print_result(result)
    for problem in result.problems:
        notify(f"Layout problem in {problem}")


@commands.command()
@click.argument("lesson", required=False)
@render_options
@lesson_options
def preview(lesson: str | None, out: Path | None, jobs: int | None, no_cache: bool, force: bool, **flags: Any) -> None:
    """Draw one still per beat, and report any layout problems."""
    opened, crew = open_lesson(lesson, given(flags)), click.get_current_context().obj
    from gdlecture.rendering.pipeline import Options, preview_lesson

    result = preview_lesson(opened, Options(out, jobs, not no_cache, force, crew=crew))
    _print_result(result)
    click.echo("\n".join(f"Layout problem in {problem}" for problem in result.problems) or "No layout problems.")


@commands.command()
@click.argument("lesson", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print everything as JSON.")
@click.option("--csv", "as_csv", is_flag=True, help="Print every step as CSV.")
@click.option("--plot", type=Path, metavar="FILE", help="Write the surface and the contour map as PNG, SVG or PDF.")
@force_option
@lesson_options
def trace(lesson: str | None, as_json: bool, as_csv: bool, plot: Path | None, force: bool, **flags: Any) -> None:
    """Print the descent's numbers, without rendering."""
    from gdlecture import records, report
    from gdplan.run import Run

    if as_json and as_csv:
        raise InputError("Choose one of --json and --csv.")
    opened = open_lesson(lesson, given(flags))
    run = Run.of(opened.lesson)
    if plot:
        from gdlecture.rendering.cache import cache_folder
        from gdlecture.rendering.protection import Protection, input_files

        os.environ["MPLCONFIGDIR"] = str(cache_folder() / "matplotlib")  # before its import, which writes there
        from gdlecture.media.figure import write_figure

        write_figure(run, plot, Protection(input_files(opened), force))
    for notice in report.notices(run):
        notify(notice)
    if plot:
        notify(f"Wrote {plot}")
    if as_json or as_csv:
        (records.write_json if as_json else records.write_csv)(run, sys.stdout)
    else:
        click.echo("\n".join([*report.step_table(run), "", *report.summary(run)]))


@commands.command()
@click.argument("file", type=Path)
@force_option
@lesson_options
def new(file: Path, force: bool, **flags: Any) -> None:
    """Write a commented lesson file, with these settings filled in."""
    from gdlecture.rendering.folder import write_whole
    from gdlecture.rendering.protection import Protection, input_files
    from gdplan.catalogue import plan_clips
    from gdplan.run import Run

    opened = open_lesson(None, given(flags))
    lesson = opened.lesson
    plan_clips(Run.to_publish(opened))  # a file that would not render is not written
    for key, path in lesson.model_dump(include={"data", "validation", "recordings"}).items():
        if isinstance(path, str) and Path(path).is_absolute() and not Path(flags[key]).expanduser().is_absolute():
            lesson = lesson.model_copy(update={key: os.path.relpath(Path(path).resolve(), file.resolve().parent)})
    text, protection = lesson_toml(lesson, HEADING, complete=False), Protection(input_files(opened), force)
    write_whole(file, lambda draft: draft.write_text(text, "utf-8"), protection, renewable=False)
    click.echo(f"Wrote {file}")


@commands.command()
@click.argument("deck", type=Path)
@click.argument("lesson", required=False)
@render_options
@lesson_options
def refresh(
    deck: Path, lesson: str | None, out: Path | None, jobs: int | None, no_cache: bool, force: bool, **flags: Any
) -> None:
    """Copy your own deck, with this lesson's clips in it regenerated.

    Here -o names the copy, or a folder for it.
    """
    from gdlecture.decks.refresh import refresh_deck
    from gdlecture.rendering.pipeline import Options

    click.echo(
        "\n".join(refresh_deck(deck, open_lesson(lesson, given(flags)), Options(out, jobs, not no_cache, force)))
    )


@commands.command()
@click.argument("lesson", required=False)
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="The port. [any that is free]")
@click.option("--no-browser", is_flag=True, help="Print the address without opening it.")
@lesson_options
def studio(lesson: str | None, port: int, no_browser: bool, **flags: Any) -> None:
    """Change a lesson in the browser, see it at once, and render it."""
    from gdlecture.studio.serving import serve

    serve(lesson, given(flags), port, browser=not no_browser)


@commands.command("list")
def list_() -> None:
    """List the scenes, ready lessons, samples, functions, optimisers and losses."""
    from gdlecture.cli.listing import listing

    click.echo(listing())


@commands.command()
@click.argument("lesson", required=False)
@click.option("--all", "everything", is_flag=True, help="Also the texts that this run does not use.")
@click.option("--values", is_flag=True, help="Print the named values that any text may use, instead.")
@click.option("--confirm", multiple=True, metavar="FILE", help="This recording does say its beat's present sentence.")
@lesson_options
def text(lesson: str | None, everything: bool, values: bool, confirm: tuple[str, ...], **flags: Any) -> None:
    """Print the lecture's texts as a [text] table to edit, and the script to record."""
    from gdlecture.cli.listing import text_table, value_table
    from gdlecture.voice.script import reading_script
    from gdplan.run import Run

    if values and confirm:
        raise InputError("Choose one of --values and --confirm.")
    opened = open_lesson(lesson, given(flags))
    run = Run.of(opened.lesson)
    click.echo(
        value_table(run) if values else f"{text_table(run, everything)}\n\n{reading_script(opened, run, confirm)}"
    )


@commands.command("cache")
@click.option("--clear", is_flag=True, help="Remove every drawn scene, sound and written format.")
def cache_(clear: bool) -> None:
    """Show where the cache is and how large, or clear it."""
    from gdlecture.rendering import cache

    if clear:
        cache.trim(limit=-1, in_use_seconds=0)
    click.echo(f"{cache.cache_folder()}: {cache.size() / 2**20:,.0f} MB of at most {cache.SIZE_LIMIT / 2**20:,.0f} MB")


def _print_result(result: "Result") -> None:
    click.echo("\n".join([*result.summary, "", *(str(result.folder / name) for name in result.files)]))
    if result.left_over:
        click.echo(f"\nFrom earlier runs, and not updated: {', '.join(result.left_over)}")


def run(crew: "Crew | None") -> None:
    """Exit status 0 when done, 2 for bad input, 1 for anything else."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    atexit.register(gc.freeze)  # else Python searches all of its objects for garbage on the way out
    try:
        commands(standalone_mode=False, prog_name="gdlecture", obj=crew)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.NoSuchOption as error:
        valid = (
            flag
            for option in (error.ctx.command.params if error.ctx else ())
            for flag in option.opts + option.secondary_opts
        )
        _fail(unknown_setting(error.option_name, valid), 2)
    except click.UsageError as error:
        _fail(error.format_message(), 2)
    except InputError as error:
        _fail(error, 2)
    except click.Abort:
        _fail("Interrupted.", 1)
    except (RuntimeError, OSError) as error:
        _fail(error, 1)


def _fail(message: object, status: int) -> None:
    notify(f"gdlecture: {message}")
    sys.exit(status)
