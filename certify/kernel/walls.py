"""A certificate's numbered polynomials: 𝒫 of Definition 6.1, then the auxiliary ones."""

from .arithmetic import up_to_scale
from .errors import Rejected
from .paper_family import is_cylindrical
from .ring import Poly, mentions_n


class Walls:
    """A sign is a nonzero integer: k says that polynomial k is positive, −k that it is negative."""

    def __init__(self, members: list[Poly], auxiliary: list[Poly]) -> None:
        self.members = members
        self.oriented: dict[int, Poly] = {}
        """For each sign, the polynomial that it calls positive."""
        self._first: dict[str, int] = {}
        for k, p in enumerate(members + auxiliary, 1):
            if p.is_zero():
                raise Rejected("zero-polynomial", f"polynomial {k} is zero")
            if mentions_n(p):
                raise Rejected("not-cylindrical", f"polynomial {k} mentions N", found=p)
            if self.is_member(k) and not is_cylindrical(p):
                raise Rejected("not-cylindrical", f"polynomial {k} mentions u1 and u2", found=p)
            if not self.is_member(k) and is_cylindrical(p):
                raise Rejected("auxiliary", f"polynomial {k} belongs in 𝒫", found=p)
            self.oriented |= {k: p, -k: -p}
            self._first.setdefault(up_to_scale(p), k if p.leading_coefficient() > 0 else -k)
        self.same = {sign: self.sign_for(p) for sign, p in self.oriented.items()}
        """The first of the signs that say the same as this one."""

    def sign_for(self, p: Poly) -> int:
        """The sign that says p > 0, or 0 if no multiple of p is listed."""
        sign = self._first.get(up_to_scale(p), 0)
        return sign if p.leading_coefficient() > 0 else -sign

    def is_member(self, sign: int) -> bool:
        return 0 < abs(sign) <= len(self.members)
