"""Work for a child process, which must be able to import it."""

import os
import time

from glovelab.errors import UnknownWordError


def count_then_return(send):
    for number in range(2000):
        send(number)
    return "done"


def report_for_ever(send):
    while True:
        send(os.getpid())
        time.sleep(0.001)


def misspell(send):
    raise UnknownWordError("stean", ["ice", "steam"], setting="word")
