#!/usr/bin/env bash
# Times gdlecture beside stock Manim and matplotlib, and prints Markdown tables. Run it on an idle machine.
# Arguments choose sections: peers, mobject, targets, formats, clips, lessons, release, pytorch, columns, rest.
# The matplotlib peer needs ffmpeg on PATH, and the pytorch section a Python with torch in TORCH_PYTHON.
set -eo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/setup.sh"
set_up voice
exec "$VENV/bin/python" "$ROOT/benchmarks/measure.py" "$@"
