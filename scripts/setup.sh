# Shared by render.sh, tests/run.sh and .ci/run. Source it, then call `set_up [EXTRA...]`.
# It makes .venv match the project's files, and costs nothing once it does.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
VENV=$ROOT/.venv

say() { printf '%s\n' "$*" >&2; }

find_python() {
  local name
  for name in ${PYTHON:-python3 python3.13 python3.12 python3.11 python3.14 python}; do
    if "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$name"
      return
    fi
  done
  say "gdlecture needs Python 3.11 or newer. Install it, or name it with PYTHON=/path/to/python."
  return 1
}

# pycairo has wheels only for Windows, and ManimPango none for Linux, so they are compiled.
can_build() {
  local libraries=(cairo pangocairo)
  [ "$(uname)" = Darwin ] && libraries=(cairo)
  command -v cc >/dev/null && pkg-config --exists "${libraries[@]}" 2>/dev/null &&
    "$1" -c 'import ensurepip, os, sysconfig; assert os.path.exists(sysconfig.get_path("include") + "/Python.h")' 2>/dev/null
}

system_command() {
  local series
  series=$("$1" -c 'import sys; print("%d.%d" % sys.version_info[:2])')
  if command -v apt-get >/dev/null; then
    local own=""
    # Only the system's own Python comes without its headers and venv.
    [ "$("$1" -c 'import sys; print(sys.base_prefix)')" = /usr ] && own=" python$series-dev python$series-venv"
    echo "apt-get update && apt-get install -y build-essential pkg-config libcairo2-dev libpango1.0-dev$own"
  elif command -v dnf >/dev/null; then
    echo "dnf install -y gcc pkgconf-pkg-config cairo-devel pango-devel python3-devel"
  elif command -v zypper >/dev/null; then
    echo "zypper install -y gcc pkg-config cairo-devel pango-devel python${series/./}-devel"
  elif command -v pacman >/dev/null; then
    echo "pacman -S --needed --noconfirm base-devel cairo pango"
  elif command -v apk >/dev/null; then
    echo "apk add build-base pkgconf cairo-dev pango-dev python3-dev"
  elif command -v brew >/dev/null; then
    echo "brew install cairo pkg-config"
  fi
}

install_headers() {
  local command answer=n
  command=$(system_command "$1")
  if [ -z "$command" ]; then
    say "Install a C compiler, pkg-config, and the headers of Python, cairo and pango. Then run this again."
    return 1
  fi
  if [ "$(id -u)" = 0 ]; then
    say "Installing the cairo and pango headers: $command"
    DEBIAN_FRONTEND=noninteractive sh -c "$command" >&2
    return
  fi
  [[ $command = brew* ]] || command="sudo sh -c '$command'"
  say "gdlecture needs the cairo and pango headers. This installs them:"
  say "    $command"
  [ -t 0 ] && read -r -p "Run it now? [y/N] " answer
  [[ $answer = [yY]* ]] && sh -c "$command" >&2
}

# uv is several times quicker, but does not read pip's settings, such as a campus mirror. So pip has the last try.
install_with_pins() {
  local pip=("$VENV/bin/python" -m pip install --quiet --disable-pip-version-check --constraint constraints.txt)
  { [ -x "$VENV/bin/uv" ] || "${pip[@]}" uv; } &&
    "$VENV/bin/uv" pip install --quiet --system-certs --python "$VENV/bin/python" --constraint constraints.txt "$@" ||
    "${pip[@]}" "$@"
}

set_up() {
  local wanted extra python ready=yes
  wanted=$({ echo "$ROOT"; cat "$ROOT/pyproject.toml" "$ROOT/constraints.txt"; } | cksum)
  for extra in base "$@"; do
    [ -x "$VENV/bin/python" ] && [ "$(cat "$VENV/.ready-$extra" 2>/dev/null)" = "$wanted" ] || ready=no
  done
  [ $ready = yes ] && return

  python=$(find_python) || return 1
  say "Setting up $VENV. This happens once, and takes about half a minute."
  if ! "$VENV/bin/python" -c 'import cairo, manimpango' 2>/dev/null; then
    can_build "$python" || install_headers "$python" || return 1
    "$python" -m venv --clear "$VENV" || return 1
  fi
  local extras
  extras=$(IFS=,; echo "$*")
  (cd "$ROOT" && install_with_pins --editable ".${extras:+[$extras]}" >&2) || return 1
  # Where Python may not keep bytecode by itself, every start would compile every module again.
  if [ -n "${PYTHONDONTWRITEBYTECODE:-}" ]; then
    "$VENV/bin/python" -m compileall -qq -j 0 -x 'site-packages/.*/tests/' "$VENV/lib" "$ROOT"/{gdcore,gdplan,gdmanim,scenes,gdlecture} || true
  fi
  for extra in base "$@"; do
    echo "$wanted" >"$VENV/.ready-$extra"
  done
}
