"""Files that are still open, which Windows can neither rename nor delete."""

import sys
import time
import traceback
from collections.abc import Callable

_RETRY_SECONDS = (0.01, 0.03, 0.1, 0.3, 1.0)


def retry_while_in_use(action: Callable[[], object]) -> None:
    """Call `action`, which renames or deletes a file. On Windows, wait briefly for its readers to finish."""
    for seconds in _RETRY_SECONDS if sys.platform == "win32" else ():
        try:
            action()
            return
        except PermissionError:
            time.sleep(seconds)
    action()


def close_files_held_by(error: BaseException | None) -> None:
    """On Windows, drop the local variables of the calls that `error`, and the errors before it, ended.

    A traceback keeps them alive, and with them any generator that had read part of a file.
    """
    while error is not None and sys.platform == "win32":
        traceback.clear_frames(error.__traceback__)
        error = error.__context__
