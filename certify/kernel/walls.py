"""A certificate's numbered polynomials: 𝒫 of Definition 6.1, then the auxiliary ones."""

from .budget import spend_on
from .errors import Rejected
from .family import ALPHA, U1, U2, N, Poly, is_cylindrical
from .reader import polynomial


class Walls:
    """A sign is a nonzero integer: k says that polynomial k is positive, −k that it is negative."""

    def __init__(self, members: list[str], auxiliary: list[str]) -> None:
        self.size = len(members)
        self.oriented: dict[int, Poly] = {}
        """For each sign, the polynomial that it calls positive."""
        self._first: dict[str, int] = {}
        for k, p in enumerate(map(polynomial, members + auxiliary), 1):
            if p.is_zero():
                raise Rejected("zero-polynomial", f"polynomial {k} is zero")
            if p.degrees()[0] > 0:
                raise Rejected("not-cylindrical", f"polynomial {k} mentions N", found=p)
            if k <= self.size and not is_cylindrical(p):
                raise Rejected("not-cylindrical", f"polynomial {k} mentions u1 and u2", found=p)
            if k > self.size and is_cylindrical(p):
                raise Rejected("auxiliary", f"polynomial {k} belongs in 𝒫", found=p)
            self.oriented |= {k: p, -k: -p}
            self._first.setdefault(_up_to_scale(p), k if p.leading_coefficient() > 0 else -k)
        self.same = {sign: self.sign_for(p) for sign, p in self.oriented.items()}
        """The first of the signs that say the same as this one."""
        self.mirror = {
            sign: self.sign_for(p.compose(N, U2, U1, ALPHA)) for sign, p in self.oriented.items()
        }
        """The sign that says the same with u1 and u2 exchanged, or 0."""

    @property
    def members(self) -> list[Poly]:
        return [self.oriented[k] for k in range(1, self.size + 1)]

    def sign_for(self, p: Poly) -> int:
        """The sign that says p > 0, or 0 if no multiple of p is listed."""
        return self._first.get(_up_to_scale(p), 0) * (1 if p.leading_coefficient() > 0 else -1)

    def is_member(self, sign: int) -> bool:
        return 0 < abs(sign) <= self.size


def _up_to_scale(p: Poly) -> str:
    spend_on(p)
    return str(p / p.leading_coefficient())
