"""The `gdlecture` command."""

import os

# Our matrices are small. More threads would only spin, on cores that the workers need. NumPy reads this on import.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
