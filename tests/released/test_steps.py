"""Links, requests, commands and Python calls give what they gave at the release."""

import pytest

from tests.released import records

CASES = {
    f"{path.stem}: {name}": steps
    for path in sorted(records.STEPS.glob("*.json"))
    for name, steps in records.load(path).items()
}


@pytest.mark.parametrize("case", CASES)
def test_released_steps_give_the_same(replay, served, tmp_path, case):
    replay(CASES[case], records.copy_inputs(tmp_path), served)
