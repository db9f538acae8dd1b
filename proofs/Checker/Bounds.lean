import Checker.Fault
import Checker.Polynomial

/-! # Bounds on a polynomial: termwise on a box, and by Descartes' rule on a range of α -/

namespace Checker

open Paper

structure Box where
  (low high : Point Rat)

/-- The closure of Θ. -/
def Box.theta : Box := ⟨⟨1 / 4, 1 / 4, 1 / 2⟩, ⟨1 / 3, 1 / 3, 2 / 3⟩⟩

def inTheta (θ : Point Rat) : Bool :=
  let ⟨low, high⟩ := Box.theta
  low.u₁ < θ.u₁ && θ.u₁ < high.u₁ && low.u₂ < θ.u₂ && θ.u₂ < high.u₂ && low.α < θ.α && θ.α < high.α

def pointBits (θ : Point Rat) : Nat := max (bits θ.u₁) (max (bits θ.u₂) (bits θ.α))

/-- The box [0, high − low]. -/
def Box.atOrigin (box : Box) : Box :=
  ⟨⟨0, 0, 0⟩, ⟨box.high.u₁ - box.low.u₁, box.high.u₂ - box.low.u₂, box.high.α - box.low.α⟩⟩

/-- c·xᵏ. A compiled `Nat.pow` takes to the heap, however small the result. -/
def natTimesPower (c x k : Nat) : Nat :=
  bif k.beq 0 then c else c.mul (bif k.beq 1 then x else x.pow k)

namespace Polynomial

def height (p : Polynomial) : Nat := p.foldl (fun most t => max most (bits t.1)) 0

/-- The termwise lower bound on a box with non-negative corners. -/
def lower (box : Box) : Polynomial → Rat
  | [] => 0
  | t :: rest => termAt (if t.1 < 0 then box.high else box.low) t.1 t.2 + lower box rest

/-- A positive multiple of (`up` − `down`)/d plus `lower` on Θ, whose corners are (3, 3, 6)/12 and
(4, 4, 8)/12. Every entry of a vector asks for this sign, and `Rat` is several times as slow. -/
def clearedLower (d up down : Nat) : Polynomial → Int
  | [] => .subNatNat up down
  | (⟨num, den, _, _⟩, ⟨_, u₁, u₂, α⟩) :: rest =>
    let den := natTimesPower den 12 ((u₁.add u₂).add α)
    let k := missingFactor d den
    let term (n u a : Nat) :=
      (natTimesPower (natTimesPower n u (u₁.add u₂)) a α).mul ((d.mul k).div den)
    match num with
    | .ofNat n => clearedLower (d.mul k) ((up.mul k).add (term n 3 6)) (down.mul k) rest
    | .negSucc n => clearedLower (d.mul k) (up.mul k) ((down.mul k).add (term n.succ 4 8)) rest

/-- Is the polynomial plain and positive? A bound of 0 is strict on Θ as soon as one term varies. -/
def plainlyPositive : Polynomial → Bool
  | [t] => 0 < t.1.num
  | p =>
    match p.clearedLower 1 0 0 with
    | .ofNat bound => !bound.beq 0 || p.any fun t => t.1 != 0 && t.2.degree != 0
    | .negSucc _ => false

def affordShift (box : Box) (p : Polynomial) : Check Unit :=
  let work := p.foldl (init := 0) fun work (_, m) =>
    work + (m.u₁ + 1) * (m.u₂ + 1) * (m.α + 1) + m.degree ^ 2
  afford (8 * work) (p.height + p.degree * (pointBits box.low + pointBits box.high))

/-- The lower bound of a `sum` entry, taken from the box's lowest corner. -/
def shiftedLower (box : Box) (p : Polynomial) : Check Rat := do
  p.affordShift box
  return (p.shift box.low).lower box.atOrigin

end Polynomial

/-! ## Dense integer polynomials in one variable, from the constant term up -/

namespace Dense

def add : List Int → List Int → List Int
  | a :: p, b :: q => (a + b) :: add p q
  | [], q => q
  | p, [] => p

def scale (c : Int) (p : List Int) : List Int := p.map (c * ·)

/-- (a + b·t)·p. -/
def mulLinear (a b : Int) (p : List Int) : List Int := add (scale a p) (0 :: scale b p)

/-- Add c·tᵏ. -/
def addTerm (c : Int) : Nat → List Int → List Int
  | 0, p => (c + p.headD 0) :: p.tail
  | k + 1, p => p.headD 0 :: addTerm c k p.tail

/-- d·p, for a polynomial in α whose denominators divide d. -/
def ofPolynomial (d : Nat) : Polynomial → List Int
  | [] => []
  | t :: rest => addTerm (numerator d t.1) t.2.α (ofPolynomial d rest)

/-- For f of degree d, the polynomials wᵈ·f(v/w) and wᵈ⁺¹, where v = b.num + a.num·t and
w = b.den + a.den·t. The first is the format's (1 + t)ᵈ·f((b + a·t)/(1 + t)), with t and the whole
scaled by positive numbers, so that its coefficients are integers of the same signs. -/
def moebius (a b : Rat) : List Int → List Int × List Int
  | [] => ([], [1])
  | c :: rest =>
    let (image, power) := moebius a b rest
    (add (scale c power) (mulLinear b.num a.num image), mulLinear b.den a.den power)

end Dense

def Polynomial.checkNowherePositive (f : Polynomial) (box : Box) (what : String) : Check Unit := do
  ensure f.inAlpha s!"{what} is not a polynomial in alpha"
  afford ((f.degree + 1) ^ 2) (f.height + f.degree * max (bits box.low.α) (bits box.high.α))
  let dense := Dense.ofPolynomial (denominator (f.map (·.1))) f
  ensure ((Dense.moebius box.low.α box.high.α dense).1.all (· ≤ 0))
    s!"{what} is not shown to be nowhere positive"

end Checker
