"""The packages that have no wheel for some Pythons, so that an installation may lack them.

Each is imported only where it is used, after `require_package`.
"""

from importlib.util import find_spec

from glovelab.errors import GloveLabError

# By module: the package's name, and the latest Python for which every system has its wheel.
_PACKAGES = {"gensim": ("gensim", "3.13"), "pycrfsuite": ("python-crfsuite", "3.12")}


def is_installed(module: str) -> bool:
    return find_spec(module) is not None


def require_package(module: str, purpose: str) -> None:
    """Raise an error that says how to get a module, if it is missing. `purpose` begins the message."""
    if not is_installed(module):
        package, python = _PACKAGES[module]
        raise GloveLabError(
            f"{purpose} needs {package}, which is not installed. To get it, install GloveLab on Python "
            f"{python}. With make, delete .venv and run “make run PYTHON=python{python}”."
        )
