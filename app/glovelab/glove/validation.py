"""Settings check themselves, so that Python, the command line and the page refuse the same values."""

from glovelab.errors import GloveLabError


def check_setting(settings: object, name: str, holds: bool, wanted: str) -> None:
    """Refuse a setting, quoting its value, unless it `holds`."""
    if not holds:
        raise GloveLabError(f"{name} is {getattr(settings, name)!r}, but must be {wanted}.", setting=name)
