name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  everything:
    name: Every check, on Linux
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: sudo apt-get update && sudo apt-get install --yes nginx-light
      - run: .ci/run

  install:
    name: Python ${{ matrix.python }} on ${{ matrix.system }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, macos-15-intel, windows-latest]
        python: ["3.11", "3.12", "3.13", "3.14"]
        exclude:
          - {system: macos-15-intel, python: "3.14"}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install . httpx hypothesis pytest
      - run: glovelab neighbours english ice
      - name: The essay, train, uploads and jobs
        run: >-
          python -m pytest tests/test_installation.py tests/test_deleting_on_windows.py
          tests/test_child_process.py tests/storage tests/training tests/web/test_uploads.py tests/web/test_jobs.py
      - name: What was released
        # These tests need SimLex-999, which comes with gensim.
        if: matrix.python != '3.14'
        run: python -m pytest tests/released
