import pytest

from tests.mutation.fuzz import READERS, fuzz


@pytest.mark.slow
@pytest.mark.parametrize("name", READERS)
def test_damaged_input_gets_a_result_or_a_clear_error(name):
    counts, faults = fuzz(name, seed=1, count=2000)
    assert faults == []
    assert len(counts) > 1
