import Checker.Statements

/-! # Polynomial arithmetic

Terms are kept in descending order, without zeros or repeated monomials, so that equal polynomials
are equal lists. Soundness does not rest on that: it uses only the values of the results. -/

namespace Checker

open Paper

def Monomial.one : Monomial := ⟨0, 0, 0, 0⟩

def Monomial.mul (a b : Monomial) : Monomial :=
  ⟨a.n.add b.n, a.u₁.add b.u₁, a.u₂.add b.u₂, a.α.add b.α⟩

def Monomial.degree (m : Monomial) : Nat := m.u₁ + m.u₂ + m.α

def Monomial.same (a b : Monomial) : Bool :=
  a.n.beq b.n && (a.u₁.beq b.u₁ && (a.u₂.beq b.u₂ && a.α.beq b.α))

/-- The lexicographic order, which multiplication preserves. -/
def Monomial.above (a b : Monomial) : Bool :=
  bif !a.n.beq b.n then b.n.ble a.n
  else bif !a.u₁.beq b.u₁ then b.u₁.ble a.u₁
  else bif !a.u₂.beq b.u₂ then b.u₂.ble a.u₂
  else b.α.blt a.α

/-- Fuel that does not run out. Lean's kernel can run only structural recursion. -/
def plenty : Nat := 1000000000

/-! `Rat` takes greatest common divisors in every sum and product, even of integers. -/

def plus (a b : Rat) : Rat := if a.den = 1 ∧ b.den = 1 then (a.num + b.num : Int) else a + b

def times (a b : Rat) : Rat :=
  if a = 1 then b else if b = 1 then a
  else if a.den = 1 ∧ b.den = 1 then (a.num * b.num : Int) else a * b

def timesPower (c x : Rat) (k : Nat) : Rat := if k = 0 then c else times c (x ^ k)

/-- The value of c·m at N = 1 and θ. -/
def termAt (θ : Point Rat) (c : Rat) (m : Monomial) : Rat :=
  timesPower (timesPower (timesPower c θ.u₁ m.u₁) θ.u₂ m.u₂) θ.α m.α

/-- What `d` lacks of being a multiple of `n`. A compiled `Nat.gcd` always takes to the heap. -/
def missingFactor (d n : Nat) : Nat :=
  bif (d.mod n).beq 0 then 1 else n.div (bif (n.mod d).beq 0 then d else d.gcd n)

/-- A common denominator. Were `d` itself a branch, Lean's kernel would take quadratic time. -/
def denominator : List Rat → Nat
  | [] => 1
  | r :: rest => let d := denominator rest; d.mul (missingFactor d r.den)

/-- The numerator of `r` over a multiple `d` of its denominator. -/
def numerator (d : Nat) (r : Rat) : Int := r.num * (d / r.den : Nat)

namespace Polynomial

def cons (c : Rat) (m : Monomial) (p : Polynomial) : Polynomial :=
  if c.num = 0 then p else (c, m) :: p

def const (c : Rat) : Polynomial := cons c .one []

def N : Polynomial := [(1, ⟨1, 0, 0, 0⟩)]
def u₁ : Polynomial := [(1, ⟨0, 1, 0, 0⟩)]
def u₂ : Polynomial := [(1, ⟨0, 0, 1, 0⟩)]
def α : Polynomial := [(1, ⟨0, 0, 0, 1⟩)]

def merge : Nat → Polynomial → Polynomial → Polynomial
  | 0, p, q => p ++ q
  | _ + 1, [], q => q
  | _ + 1, p, [] => p
  | fuel + 1, s :: p, t :: q =>
    bif s.2.same t.2 then cons (plus s.1 t.1) s.2 (merge fuel p q)
    else bif s.2.above t.2 then s :: merge fuel p (t :: q)
    else t :: merge fuel (s :: p) q
termination_by structural fuel => fuel

def add (p q : Polynomial) : Polynomial := merge plenty p q

def neg (p : Polynomial) : Polynomial := p.map fun t => (-t.1, t.2)

def sub (p q : Polynomial) : Polynomial := p.add q.neg

def mulTerm (c : Rat) (m : Monomial) (p : Polynomial) : Polynomial :=
  if c.num = 0 then [] else p.map fun t => (times c t.1, m.mul t.2)

def scale (c : Rat) (p : Polynomial) : Polynomial := p.mulTerm c .one

def addPairs : List Polynomial → List Polynomial
  | p :: q :: rest => p.add q :: addPairs rest
  | short => short

/-- Adding in pairs keeps a long sum from taking quadratic time. -/
def sumInRounds : Nat → List Polynomial → Polynomial
  | 0, ps => ps.flatten
  | _ + 1, [] => []
  | _ + 1, [p] => p
  | fuel + 1, p :: q :: rest => sumInRounds fuel (p.add q :: addPairs rest)
termination_by structural fuel => fuel

def sum (ps : List Polynomial) : Polynomial := sumInRounds plenty ps

def mul (p q : Polynomial) : Polynomial :=
  match p with
  | [t] => q.mulTerm t.1 t.2
  | p => sum (p.map fun t => q.mulTerm t.1 t.2)

def pow (p : Polynomial) : Nat → Polynomial
  | 0 => const 1
  | k + 1 => p.mul (p.pow k)

/-- Exchange u₁ and u₂. -/
def exchange (p : Polynomial) : Polynomial :=
  sum (p.map fun t => [(t.1, { t.2 with u₁ := t.2.u₂, u₂ := t.2.u₁ })])

/-- p(θ + t), as a polynomial in t, at N = 1. -/
def shift (θ : Point Rat) (p : Polynomial) : Polynomial :=
  sum <| p.map fun t =>
    (((u₁.add (const θ.u₁)).pow t.2.u₁).scale t.1).mul <|
      ((u₂.add (const θ.u₂)).pow t.2.u₂).mul ((α.add (const θ.α)).pow t.2.α)

def valueAt (θ : Point Rat) : Polynomial → Rat
  | [] => 0
  | t :: rest => termAt θ t.1 t.2 + valueAt θ rest

def constant? : Polynomial → Option Rat
  | [] => some 0
  | [(c, m)] => if m = .one then some c else none
  | _ => none

def degreeN : Polynomial → Nat
  | [] => 0
  | t :: rest => max t.2.n (degreeN rest)

/-- The total degree in u₁, u₂ and α. -/
def degree (p : Polynomial) : Nat := p.foldl (fun d t => max d t.2.degree) 0

/-- The coefficient of Nᵏ. -/
def coefficient (k : Nat) : Polynomial → Polynomial
  | [] => []
  | t :: rest =>
    if t.2.n = k then (t.1, { t.2 with n := 0 }) :: coefficient k rest else coefficient k rest

def leading (p : Polynomial) : Polynomial := p.coefficient p.degreeN

/-- The positive multiple whose first coefficient is ±1. -/
def unit : Polynomial → Polynomial
  | [] => []
  | t :: rest => if 0 < t.1 then scale t.1⁻¹ (t :: rest) else
    if t.1 < 0 then scale (-t.1)⁻¹ (t :: rest) else t :: rest

def freeOfN (p : Polynomial) : Bool := p.all (·.2.n == 0)

def freeOfU₁ (p : Polynomial) : Bool := p.all (·.2.u₁ == 0)

def freeOfU₂ (p : Polynomial) : Bool := p.all (·.2.u₂ == 0)

def inAlpha (p : Polynomial) : Bool := p.freeOfN && p.freeOfU₁ && p.freeOfU₂

def cylindrical (p : Polynomial) : Bool := p.freeOfU₁ || p.freeOfU₂

/-- Every term but the constant one carries a power of N. -/
def carriesN (p : Polynomial) : Bool := p.all fun t => t.2.n != 0 || t.2 = .one

def inA₁ (p : Polynomial) : Bool := p.carriesN && p.freeOfU₂

def inA₂ (p : Polynomial) : Bool := p.carriesN && p.freeOfU₁

def inA₀ (p : Polynomial) : Bool := p.carriesN && p.freeOfU₁ && p.freeOfU₂

/-- Search for a point at which a cylindrical polynomial is not zero. By Descartes' rule of signs,
one of t terms cannot vanish on the whole grid {1, …, t}². -/
def hasNonzeroValue (p : Polynomial) : Bool :=
  let grid := List.range' 1 p.length
  grid.any fun u => grid.any fun α => p.valueAt ⟨u, u, α⟩ != 0

end Polynomial

end Checker
