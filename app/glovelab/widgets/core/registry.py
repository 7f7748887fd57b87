"""The registry of widgets, filled by importing the modules that declare them."""

import pkgutil
from functools import cache
from importlib import import_module

import glovelab.widgets
from glovelab.widgets.core.widget import DECLARED, Result, Widget


@cache
def widgets() -> dict[str, Widget]:
    """Return every widget by name, in alphabetical order."""
    for module in pkgutil.walk_packages(glovelab.widgets.__path__, "glovelab.widgets."):
        import_module(module.name)
    return dict(sorted(DECLARED.items()))


def run_widget(name: str, query: dict[str, str]) -> Result:
    """Compute the result of the widget with this name. A job's process calls this."""
    return widgets()[name].run(query)
