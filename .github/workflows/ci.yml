name: CI

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: sudo apt-get update && sudo apt-get install -y build-essential pkg-config libcairo2-dev libpango1.0-dev
      - run: bash .ci/run
      - run: .venv/bin/python scripts/pins.py

  install:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest, macos-15-intel]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - if: runner.os == 'macOS'
        run: brew install cairo pkg-config
      - name: Install as the README says
        run: |
          uv tool install --python 3.13 --constraints constraints.txt ".[voice]"
          uv tool dir --bin >> "$GITHUB_PATH"
      - name: Render outside the checkout
        working-directory: ${{ runner.temp }}
        run: gdlecture render --quality draft --format mp4,gif,pptx,html,pdf,worksheet,playground
      - name: Test the numbers and the plans
        run: |
          uv venv --python 3.13
          uv pip install --constraint constraints.txt --editable ".[dev]"
          uv run --no-project pytest --numprocesses auto tests/gdcore tests/gdplan
