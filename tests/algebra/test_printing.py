import pytest
from flint import fmpq, fmpq_poly

from certify.algebra.polynomials import ALPHA, U1, U2, ZERO, N, polynomial_text


@pytest.mark.parametrize(
    ("polynomial", "text"),
    [
        (2 - 2 * N * ALPHA, "-2*N*alpha + 2"),
        (N**2 * U1 / 3 - N * U2**12 - 1, "1/3*N^2*u1 - N*u2^12 - 1"),
        (-ALPHA, "-alpha"),
        (ZERO, "0"),
        (fmpq_poly([2, fmpq(-6, 5), 0, 1]), "N^3 - 6/5*N + 2"),
        (fmpq_poly([]), "0"),
    ],
)
def test_the_text(polynomial, text):
    assert polynomial_text(polynomial) == text
