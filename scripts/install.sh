#!/bin/sh
# The Makefile's set-up: install.sh PYTHON TARGET makes .venv if need be, and installs TARGET into it.
# If that fails, a .venv that it made is removed, so that the next try can use another Python.

python=$1 target=$2
if test -e .venv; then new=; else new=yes; fi

fail() {
  test -z "$new" || rm -rf .venv
  echo "$1" >&2
  exit 1
}

if ! test -x .venv/bin/pip; then
  "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null ||
    fail "GloveLab needs Python 3.11 or later. Install it, or run make PYTHON=/path/to/python."
  "$python" -m venv .venv ||
    fail "Python's venv module is missing. On Debian or Ubuntu: apt install python3-venv"
fi
.venv/bin/pip install --prefer-binary --editable "$target" ||
  fail "The install failed. docs/install.md says which Pythons work on which systems."
