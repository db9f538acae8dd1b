import Checker.Bounds

/-! # Sign lemmas and their evidence -/

namespace Checker

open Paper

/-- The certificate's two lists, numbered together. -/
structure Listed where
  all : Array Polynomial
  /-- The size of 𝒫, which comes first. -/
  members : Nat

def Locality.listed (c : Locality) : Listed :=
  ⟨(c.polynomials ++ c.auxiliary).toArray, c.polynomials.length⟩

namespace Listed

def has (L : Listed) (s : Sign) : Bool := s != 0 && s.natAbs ≤ L.all.size

def isMember (L : Listed) (s : Sign) : Bool := s != 0 && s.natAbs ≤ L.members

def oriented (L : Listed) (s : Sign) : Polynomial :=
  let p := L.all.getD (s.natAbs - 1) []
  if 0 < s then p else if s < 0 then p.neg else []

end Listed

/-! ## The `product` rule -/

/-- The condition uᵏ > limit or uᵏ < limit. An edge of Θ holds for either u, so it names none. -/
structure Bound where
  u : Option Variable
  k : Nat
  limit : Polynomial

/-- Read "p > 0" as a lower bound on a power of u₁ or u₂, or as an upper one. -/
def Polynomial.toBound (p : Polynomial) (isLower : Bool) : Check Bound :=
  match p with
  | [] => reject "a bound is zero"
  | (a, m) :: rest => do
    let (u, k) := if m.u₁ = 0 then (Variable.u₂, m.u₂) else (Variable.u₁, m.u₁)
    ensure (k != 0 && m.α == 0 && (m.u₁ == 0 || m.u₂ == 0) && Polynomial.inAlpha rest)
      "a bound is not one power of u1 or u2 and a polynomial in alpha"
    ensure (if isLower then 0 < a else a < 0) "a bound points the wrong way"
    return ⟨some u, k, Polynomial.scale (-a⁻¹) rest⟩

/-- What the signs of one lemma give its evidence to work with. -/
structure Hypotheses where
  listed : Listed
  signs : List Sign

namespace Hypotheses

def weak (H : Hypotheses) (s : Sign) : Check Polynomial := do
  ensure (H.signs.contains s) s!"sign {s} is not one of the lemma's"
  return H.listed.oriented s

def strict (H : Hypotheses) (s : Sign) : Check Polynomial := do
  ensure (H.listed.isMember s) s!"sign {s} is not the sign of a member of 𝒫"
  H.weak s

def bound (H : Hypotheses) (isLower : Bool) : Option Sign → Check Bound
  | none => return ⟨none, 1, .const (if isLower then 1 / 4 else 1 / 3)⟩
  | some s => do (← H.strict s).toBound isLower

end Hypotheses

def Polynomial.checkedPow (p : Polynomial) (k : Nat) : Check Polynomial := do
  afford ((p.degree * k + 1) * p.length * k) (p.height * k)
  return p.pow k

def Polynomial.checkedMul (p q : Polynomial) : Check Polynomial := do
  afford (p.length * q.length) (p.height + q.height)
  return p.mul q

/-- Remove u from uʲ > p and uᵏ < q. -/
def eliminate (box : Box) (lower upper : Bound) : Check Polynomial := do
  ensure (lower.u.isSome || upper.u.isSome) "a factor cites no sign"
  ensure (lower.u.isNone || upper.u.isNone || lower.u == upper.u)
    "two bounds are on different variables"
  let g := lower.k.gcd upper.k
  if upper.k / g % 2 = 0 then
    lower.limit.neg.checkNowherePositive box "minus a lower bound raised to an even power"
  return (← upper.limit.checkedPow (lower.k / g)).sub (← lower.limit.checkedPow (upper.k / g))

def factor (H : Hypotheses) (box : Box) : List (Option Sign) → Check Polynomial
  | [some s] => do
    let p ← H.strict s
    ensure p.inAlpha s!"sign {s} is not about alpha alone"
    return p
  | [s, t] => do eliminate box (← H.bound true s) (← H.bound false t)
  | _ => reject "a factor is one sign or two bounds"

def product (H : Hypotheses) (box : Box) : List (List (Option Sign)) → Check Polynomial
  | [f] => factor H box f
  | [f, g] => do (← factor H box f).checkedMul (← factor H box g)
  | _ => reject "a product has one or two factors"

def checkProduct (box : Box) (product : Polynomial) : Option (Polynomial × Polynomial) → Check Unit
  | none => product.checkNowherePositive box "the product"
  | some (h, r) => do
    ensure h.inAlpha "h is not a polynomial in alpha"
    r.checkNowherePositive box "r"
    ensure ((← (← h.checkedMul h).checkedMul r) == product) "the product is not h^2*r"

/-! ## The `sum` rule -/

/-- Σ multiplier · oriented polynomial, and whether some term is known to be positive. -/
def weightedSum (H : Hypotheses) (box : Box) : List (Sign × Polynomial) → Check (Polynomial × Bool)
  | [] => return ([], false)
  | (s, multiplier) :: rest => do
    ensure multiplier.freeOfN "a multiplier mentions N"
    let least ← multiplier.shiftedLower box
    ensure (0 ≤ least) "a multiplier's lower bound is negative"
    let term ← multiplier.checkedMul (← H.weak s)
    let (sum, strict) ← weightedSum H box rest
    return (term.add sum, strict || H.listed.isMember s && 0 < least)

def checkSum (H : Hypotheses) (box : Box) (terms : List (Sign × Polynomial)) : Check Unit := do
  let (sum, strict) ← weightedSum H box terms
  let margin ← sum.neg.shiftedLower box
  ensure (0 < margin || margin = 0 && strict) "the sum's upper bound is not negative"

/-! ## The tree of boxes -/

def Variable.get {R : Type} (θ : Point R) : Variable → R
  | u₁ => θ.u₁
  | u₂ => θ.u₂
  | α => θ.α

def Variable.set (θ : Point Rat) (value : Rat) : Variable → Point Rat
  | u₁ => { θ with u₁ := value }
  | u₂ => { θ with u₂ := value }
  | α => { θ with α := value }

def checkEvidence (H : Hypotheses) : List Evidence → List Box → Check Unit
  | [], [] => return
  | [], _ :: _ => reject "the evidence leaves a box open"
  | _ :: _, [] => reject "the evidence goes on after its last box"
  | .split x position :: rest, box :: stack => do
    ensure (x.get box.low < position && position < x.get box.high) "a split is outside its box"
    checkEvidence H rest <|
      ⟨box.low, x.set box.high position⟩ :: ⟨x.set box.low position, box.high⟩ :: stack
  | .product factors identity :: rest, box :: stack => do
    checkProduct box (← product H box factors) identity
    checkEvidence H rest stack
  | .sum terms :: rest, box :: stack => do
    checkSum H box terms
    checkEvidence H rest stack

def checkLemma (L : Listed) (l : Lemma) : Check Unit := do
  ensure (!l.signs.isEmpty) "it has no signs"
  ensure (l.signs.all L.has) "a sign names no polynomial"
  checkEvidence ⟨L, l.signs⟩ l.evidence [.theta]

end Checker
