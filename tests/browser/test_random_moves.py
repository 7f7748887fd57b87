"""After any moves, a page shows what a fresh load of its address shows."""

import os

import pytest

from tests.browser.harness import visit
from tests.browser.moves import Reader, shown

SEEDS = range(int(os.environ.get("GLOVELAB_SEEDS", "1")))
PATHS = ["/tour", "/playground", "/table", "/weighting", "/embed/analogy", "/embed/update"]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("path", PATHS)
def test_a_page_equals_a_fresh_load_of_its_address(page, path, seed):
    reader = Reader(visit(page, path), f"{seed}{path}")
    for _ in range(2):
        reader.move(12)
        live, address = shown(page), page.url
        page.reload()
        assert (live, address) == (shown(page), page.url), reader.log
