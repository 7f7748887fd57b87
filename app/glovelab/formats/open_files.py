"""Closing the files that an error leaves open. Windows cannot delete a file until it is closed."""

import traceback


def close_files_held_by(error: BaseException | None) -> None:
    """Drop the local variables of the calls that `error` ended, and of the errors that led to it.

    A traceback keeps them alive, and with them any generator that had read part of a file.
    """
    while error is not None:
        traceback.clear_frames(error.__traceback__)
        error = error.__context__
