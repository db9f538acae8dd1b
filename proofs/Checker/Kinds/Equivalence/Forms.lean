import Checker.Kinds.Equivalence.Claim
import Checker.Kinds.Walk.Check

/-! # Linear forms in the atoms, and the form of an expression

Forms are kept by increasing atom and without zeros, so that equal forms are equal lists. -/

namespace Checker

namespace Form

def insert (c : Rat) (atom : Nat) : Form → Form
  | [] => [(c, atom)]
  | t :: rest =>
    bif atom.blt t.2 then (c, atom) :: t :: rest
    else bif !atom.beq t.2 then t :: insert c atom rest
    else let sum := plus c t.1; if sum.num = 0 then rest else (sum, atom) :: rest

def add (p q : Form) : Form := p.foldr (fun t => insert t.1 t.2) q

def scale (c : Rat) (p : Form) : Form := if c.num = 0 then [] else p.map fun t => (times c t.1, t.2)

def neg (p : Form) : Form := p.map fun t => (-t.1, t.2)

def sub (p q : Form) : Form := p.add q.neg

def alone (atom : Nat) : Form := [(1, atom)]

/-- Atom 0 is the constant 1. -/
def const (c : Rat) : Form := scale c (alone 0)

def constant? : Form → Option Rat
  | [] => some 0
  | [(c, 0)] => some c
  | _ => none

end Form

def Atom.cites : Atom → List Nat
  | one | feature _ => []
  | agg arg | total arg => [arg]
  | act _ arg => arg.map (·.2)

def Atom.sum (total : Bool) (arg : Nat) : Atom := bif total then .total arg else .agg arg

def Activation.keepsIntegers : Activation → Bool
  | tail p => p.all (·.den == 1)
  | cut p _ v rest => p.all (·.den == 1) && v.den == 1 && rest.keepsIntegers

def Form.whole (known : List Bool) (p : Form) : Bool :=
  p.all fun t => t.1.den == 1 && known.getD t.2 false

/-- Only with `counting` can the result of an activation be whole. -/
def Atom.whole (counting : Bool) (known : List Bool) : Atom → Bool
  | one | feature _ => true
  | agg arg | total arg => known.getD arg false
  | act σ arg => counting && σ.keepsIntegers && arg.whole known

abbrev Atoms := List Atom

namespace Atoms

variable (atoms : Atoms)

def check : Check Unit := do
  expect (atoms[0]? == some .one) "atom 0 is not `one`"
  each atoms.zipIdx fun (atom, i) =>
    expect (atom.cites.all (· < i)) s!"atom {i} cites one that is not earlier"

def find (atom : Atom) : Check Nat :=
  match atoms.findIdx? (· == atom) with
  | some i => return i
  | none => reject "an atom is needed that is not listed"

/-- Both sums are linear. -/
def sum (total : Bool) : Form → Check Form
  | [] => return []
  | (c, atom) :: rest => return .insert c (← atoms.find (.sum total atom)) (← sum total rest)

def domain : Domain Form where
  one := .alone 0
  feature i := .alone <$> atoms.find (.feature i)
  scale := .scale
  add := .add
  agg := atoms.sum false
  total := atoms.sum true
  act σ x := .alone <$> atoms.find (.act σ x)
  watch x := each x (watchNumber ·.1)

/-- For each atom, whether it is seen to be an integer at every node. -/
def wholes (counting : Bool) : List Bool :=
  atoms.foldl (fun known atom => known ++ [atom.whole counting known]) []

end Atoms

end Checker
