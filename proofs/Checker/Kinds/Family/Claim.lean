import Beyond.Statements
import Checker.Statements

/-! # A certificate's `family`, and the family of graphs that it describes -/

namespace Checker

open Paper Beyond

structure StatedClass where
  size : Polynomial
  (track group : Nat)
  weight : Rat
  /-- Its row of D, by the numbers of the classes. What is missing is 0. -/
  neighbours : List (Nat × Polynomial)

structure StatedFamily where
  classes : List StatedClass
  /-- For each feature, its value on each class. -/
  features : List (List Bool)
  judged : Nat
  /-- Whether a separation on it also covers rivals with `total`. -/
  total : Bool
  /-- Whether Θ is the paper's. If not, it has all θ > 0. -/
  narrow : Bool := false

namespace StatedFamily

variable (f : StatedFamily)

def get (X : Nat) : StatedClass := f.classes.getD X ⟨[], 0, 0, 0, []⟩

def matrix (X Y : Nat) : Polynomial := ((f.get X).neighbours.lookup Y).getD []

def meaning {K : Type} [ArchimedeanField K] (d : Nat) : Family K d where
  classCount := f.classes.length
  size X N θ := (f.get X).size.eval N θ
  matrix X Y N θ := (f.matrix X Y).eval N θ
  feature X i := (f.features.getD i []).getD X false
  track X := (f.get X).track
  group X := (f.get X).group
  weight X := ofRat (f.get X).weight

end StatedFamily

end Checker
