"""The compiled loop that reads the ordinary lines of `glove_text`."""

import numpy as np
from numpy.typing import NDArray

from glovelab.glove.kernels.jit import kernel

_TAB, _NEWLINE, _SPACE, _MINUS, _POINT, _ZERO, _NINE = b"\t\n -.09"
_POWERS_OF_TEN = 10.0 ** np.arange(31)


@kernel
def read_ordinary_lines(
    text: NDArray[np.uint8], starts: NDArray[np.intp], matrix: NDArray[np.float32]
) -> NDArray[np.intp]:
    """Fill a row of `matrix` (lines, width) from each line like "the -0.25 1.5".

    Return (lines,) the position in `text` where each line's word ends, or −1 for a line of any other form.
    """
    word_ends = np.full(len(starts), -1, np.intp)
    for row in range(len(starts)):
        position = starts[row]
        while text[position] > _SPACE:
            position += 1
        word_end, column = position, 0
        while column < matrix.shape[1] and (text[position] == _SPACE or text[position] == _TAB):
            negative = text[position + 1] == _MINUS
            position += 2 if negative else 1
            value, digits, point = 0.0, 0, -1
            while _ZERO <= text[position] <= _NINE or (text[position] == _POINT and point < 0):
                if text[position] == _POINT:
                    point = digits
                else:
                    value, digits = 10 * value + float(text[position] - _ZERO), digits + 1
                position += 1
            if not 0 < digits < len(_POWERS_OF_TEN):
                break
            value /= _POWERS_OF_TEN[digits - point if point >= 0 else 0]
            if (
                text[position] == ord("e") and text[position + 1] == _MINUS
            ):  # small numbers are often written 1.5e-05
                position, exponent = position + 2, 0
                while _ZERO <= text[position] <= _NINE and exponent < 100:
                    position, exponent = position + 1, 10 * exponent + int(text[position] - _ZERO)
                if exponent == 0:
                    break
                value /= 10.0**exponent
            matrix[row, column] = -value if negative else value
            column += 1
        while text[position] == _SPACE or text[position] == _TAB:
            position += 1
        if column == matrix.shape[1] and text[position] == _NEWLINE and word_end > starts[row]:
            word_ends[row] = word_end
    return word_ends
