"""The paths of the folders that ship with the package: at the top of a checkout, or inside a wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "_shipped" if (_PACKAGE / "_shipped").is_dir() else _PACKAGE.parents[1]

CORPUS = _ROOT / "corpus"
STATIC = _ROOT / "static"
TEMPLATES = _ROOT / "templates"
