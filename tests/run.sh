#!/usr/bin/env bash
# Sets up .venv on first use, then runs the tests. Arguments go to pytest.
set -eo pipefail
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../scripts/setup.sh"
set_up dev voice
cd "$ROOT"
exec "$VENV/bin/python" -m pytest --numprocesses auto --dist loadfile -q "$@"
