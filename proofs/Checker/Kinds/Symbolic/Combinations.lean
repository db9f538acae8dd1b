import Checker.Derive
import Checker.Kinds.Symbolic.Claim

/-! # Arithmetic with symbols

`normal` sorts and collects, so that equal combinations are equal lists. Soundness does not rest on
that: it uses only the values of the results. -/

namespace Checker

open Paper

def Symbol.rank : Symbol → Nat
  | weight k => 6 * k
  | result i X => 6 * i + match X with | .O => 1 | .W₁p => 2 | .W₁m => 3 | .W₂p => 4 | .W₂m => 5

def Symbol.insert (s : Symbol) : List Symbol → List Symbol
  | [] => [s]
  | t :: rest => bif s.rank.ble t.rank then s :: t :: rest else t :: s.insert rest

def Symbol.before : List Symbol → List Symbol → Bool
  | [], _ => true
  | _, [] => false
  | s :: m, t :: n => bif s.rank.beq t.rank then before m n else s.rank.ble t.rank

namespace Combination

def cons (m : List Symbol) (p : Polynomial) (q : Combination) : Combination :=
  bif p.isEmpty then q else (m, p) :: q

def merge : Nat → Combination → Combination → Combination
  | 0, p, q => p ++ q
  | _ + 1, [], q => q
  | _ + 1, p, [] => p
  | fuel + 1, s :: p, t :: q =>
    if s.1 = t.1 then cons s.1 (s.2.add t.2) (merge fuel p q)
    else bif Symbol.before s.1 t.1 then s :: merge fuel p (t :: q)
    else t :: merge fuel (s :: p) q
termination_by structural fuel => fuel

def mergePairs : List Combination → List Combination
  | p :: q :: rest => merge plenty p q :: mergePairs rest
  | short => short

def mergeAll : Nat → List Combination → Combination
  | 0, qs => qs.flatten
  | _ + 1, [] => []
  | _ + 1, [q] => q
  | fuel + 1, p :: q :: rest => mergeAll fuel (mergePairs (p :: q :: rest))
termination_by structural fuel => fuel

def normal (q : Combination) : Combination :=
  mergeAll plenty (q.map fun t => cons (t.1.foldr Symbol.insert []) t.2 [])

def const (c : Rat) : Combination := [([], .const c)]

def mul (p : Polynomial) (q : Combination) : Combination := q.map fun t => (t.1, p.mul t.2)

def mulSymbol (s : Symbol) (q : Combination) : Combination := q.map fun t => (s :: t.1, t.2)

/-- The coefficient of Nᵏ. -/
def coefficient (k : Nat) (q : Combination) : Combination :=
  normal (q.map fun t => (t.1, t.2.coefficient k))

def degreeN : Combination → Nat
  | [] => 0
  | t :: rest => max t.2.degreeN (degreeN rest)

/-- Whether the test holds of the polynomial beside each product of symbols. -/
def each (q : Combination) (test : Polynomial → Bool) : Bool := q.all (test ·.2)

def cylindrical (q : Combination) : Bool :=
  q.each (·.freeOfN) && (q.each (·.freeOfU₁) || q.each (·.freeOfU₂))

/-- Give up before so many passes over a large combination. -/
def affordPasses (q : Combination) (passes : Nat) : Check Unit :=
  afford (16 * passes * (q.map fun t => t.1.length + t.2.length).sum)
    (q.foldl (max · ·.2.height) 0)

end Combination

end Checker
