import pytest
from scipy.special import stdtrit

from glovelab.evaluate.intervals import student_t


@pytest.mark.parametrize("degrees", [1, 2, 3, 4, 5, 9, 48, 49, 399, 499])
def test_the_quantile_is_scipys(degrees):
    assert student_t(degrees) == pytest.approx(stdtrit(degrees, 0.975), rel=1e-12)
