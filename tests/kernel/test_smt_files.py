import z3

from certify.checking import sign_claims
from certify.checking.sign_claims import SignClaim
from certify.kernel.core.family import RING


def test_claims_share_files_and_a_false_one_makes_its_file_satisfiable(monkeypatch, tmp_path):
    monkeypatch.setattr(sign_claims, "MOST_FILES", 4)
    u1 = RING.gen(1)
    # Each of the two conditions can be met, but not both.
    claims = [SignClaim([[(10 * u1 - 3, True)], [(3 - 10 * u1, False)]], [])] * 10
    claims[4] = SignClaim([[(10 * u1 - 3, False)], [(3 - 10 * u1, False)]], [])
    sign_claims.ClaimFiles(str(tmp_path), None, b"").write(claims)
    answers = []
    for file in sorted(tmp_path.iterdir()):
        solver = z3.Solver()
        solver.from_file(str(file))
        answers.append(str(solver.check()))
    assert answers == ["unsat", "sat", "unsat", "unsat"]
