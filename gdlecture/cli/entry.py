"""Where the command begins. It imports almost nothing, so that a worker loads Manim while this loads the rest."""

import signal
import sys
from contextlib import ExitStack, suppress

DRAWING_COMMANDS = {"render", "preview"}


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack:
        crew = None
        if DRAWING_COMMANDS.intersection(sys.argv[1:2]):
            from gdlecture.rendering.pool import Crew

            crew = stack.enter_context(Crew())
            with suppress(ValueError, OSError):  # the command will meet the same fault, and report it
                crew.start_early()
        from gdlecture.cli.commands import run

        run(crew)
