name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    name: Style, types, tests and wheel (Linux)
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: sudo env "PATH=$PATH" .ci/run

  bundle:
    name: Tests and bundle (${{ matrix.os }})
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    env:
      PIP_CONSTRAINT: .ci/constraints.txt
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: sudo .ci/install-system-packages
      - name: Give Qt's offscreen platform the system's fonts
        if: runner.os == 'Windows'
        run: Add-Content $env:GITHUB_ENV "QT_QPA_FONTDIR=$env:WINDIR\Fonts"
      - run: python -m pip install ".[test,bundle]"
      - run: python resources/packaging/build.py
      - name: Drive the bundle
        if: runner.os == 'Linux'
        run: python resources/packaging/run_through.py
      - uses: actions/upload-artifact@v5
        with:
          name: mvlr-lab-${{ runner.os }}
          path: dist/mvlr-lab-*
          if-no-files-found: error
      - name: Test (on Linux, the checks job does)
        if: runner.os != 'Linux'
        run: python -m pytest
