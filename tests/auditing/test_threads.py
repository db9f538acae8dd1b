from concurrent.futures import ThreadPoolExecutor

import pytest
import z3

import certify


@pytest.mark.slow
def test_two_audits_at_once_beside_the_caller_s_own_use_of_z3():
    with ThreadPoolExecutor(2) as pool:
        audits = [pool.submit(certify.audit) for _ in range(2)]
        for bound in range(100):
            assert z3.Solver().check(z3.Real("x") > bound) == z3.sat
        first, second = (audit.result() for audit in audits)
    assert [row.status for row in first] == [row.status for row in second]
    assert {row.exit_status for row in first} == {0}
