import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glovelab.formats.spreadsheet import csv_bytes, write_csv


def read(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_the_file_is_what_excel_expects(tmp_path):
    write_csv(tmp_path / "a.csv", [["word", "cosine"], ['café, "noir"', -0.25]])
    assert (tmp_path / "a.csv").read_bytes() == '\ufeffword,cosine\r\n"café, ""noir""",-0.25\r\n'.encode()


@pytest.mark.parametrize("text", ["=1+1", "+1", "-a", "@SUM(A1)", " =1", "\t=1", "\r=1", "＝1"])
def test_text_is_never_a_formula(text):
    assert read(csv_bytes([[text]])) == [[f"'{text}"]]


def test_numbers_stay_numbers_and_undefined_ones_are_empty():
    row = [-3, np.int64(4), np.float64(-0.1), 1 / 3, None, float("nan"), np.inf, np.True_]
    assert read(csv_bytes([row])) == [["-3", "4", "-0.1", "0.3333333333333333", "", "", "", "TRUE"]]


@given(st.lists(st.lists(st.text(st.sampled_from('aé月,;"\n\r ')), min_size=2), min_size=1))
def test_other_text_comes_back_unchanged(rows):
    assert read(csv_bytes(rows)) == rows


def test_no_row_is_lost_between_chunks():
    assert read(csv_bytes([n] for n in range(5000))) == [[str(n)] for n in range(5000)]
