"""How a process that the studio started hears from it."""

import os
import sys
from pathlib import Path
from typing import TextIO


def own_orders() -> TextIO:
    """What was stdin. On Windows, importing SciPy would hang for as long as a thread waits to read the real one."""
    orders = os.fdopen(os.dup(sys.stdin.fileno()), closefd=False)  # closing it would wait for that thread too
    with Path(os.devnull).open() as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())
    return orders
