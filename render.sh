#!/usr/bin/env bash
# Sets up .venv on first use, then runs `gdlecture render ARGS`, or `gdlecture ARGS` where they begin with a command.
set -eo pipefail
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/scripts/setup.sh"

extras=()
for argument in "$@"; do
  if [ "$argument" = --narrate ] || { [[ $argument = *.toml ]] && grep -qsE '^\W*narrate\W*=\s*true' <(grep -sv '^\s*#' "$argument"); }; then
    extras=(voice)
  fi
done
set_up "${extras[@]}"

case ${1:-} in
  render | studio | preview | trace | new | refresh | list | text | cache | --version) ;;
  help) set -- --help ;;
  *) set -- render "$@" ;;
esac
exec "$VENV/bin/python" -P -m gdlecture "$@"
