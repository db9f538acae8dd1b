import Checker.Completion
import Checker.Sound.Locality
import Checker.Written.Expression

/-! # The claim of a locality certificate, as a reader writes it -/

namespace Checker.Locality

open Paper

variable {K : Type} [ArchimedeanField K] {c : Locality}

def writtenVector (c : Locality) (cell : Nat) : ClassVector K := fun X N θ =>
  let on (X : Class) := ((c.stated c.expression.last cell X).getD 0 []).written N θ
  match X with
  | .O => on .O | .W₁p => on .W₁p | .W₁m => on .W₁m | .W₂p => on .W₂p | .W₂m => on .W₂m

/-- `s p₁ && !s p₂`. -/
def writtenSigns (c : Locality) (s : SignAssignment K) (signs : List Sign) : Bool :=
  let tests := signs.map fun k =>
    let positive := s (writtenWall (c.polynomials.getD (k.natAbs - 1) []))
    if 0 < k then positive else !positive
  match tests with
  | [] => true
  | first :: rest => rest.foldl (· && ·) first

/-- `if … then … else if …`, for the cells from number `cell` on. The last needs no test. -/
def writtenCases (c : Locality) (s : SignAssignment K) (cell : Nat) : List Leaf → ClassVector K
  | [] | [_] => c.writtenVector cell
  | leaf :: rest =>
    if c.writtenSigns s leaf.signs then c.writtenVector cell else c.writtenCases s (cell + 1) rest

/-- With the vectors spelled out, or for a certificate with many cells without them. -/
def claim (c : Locality) (withVectors : Bool) (K : Type) [ArchimedeanField K] : Prop :=
  let holds := AsymptoticallyLocalWith (K := K) c.expression.written (c.polynomials.map writtenWall)
  bif withVectors then holds fun s => c.writtenCases s 0 c.cells else ∃ Φ, holds Φ

theorem writtenVector_eq (cell : Nat) :
    (c.writtenVector cell : ClassVector K) = c.vector c.expression.last 0 cell := by
  funext X N θ
  cases X <;> exact Polynomial.written_eq ..

theorem writtenSigns_eq (s : SignAssignment K) (signs : List Sign) : c.writtenSigns s signs =
    signs.all fun k => s (c.polynomials.getD (k.natAbs - 1) []).at == decide (0 < k) := by
  have fold (rest : List Bool) (first) : rest.foldl (· && ·) first = (first && rest.all id) := by
    induction rest generalizing first <;> simp [Bool.and_assoc, *]
  have test (k : Sign) (b : Bool) : (if 0 < k then b else !b) = (b == decide (0 < k)) := by
    split <;> simp [*]
  cases signs <;> simp [writtenSigns, fold, test, writtenWall_eq, Function.comp_def]

theorem writtenCases_eq (s : SignAssignment K) (cell : Nat) (cells : List Leaf)
    (found : cells.findIdx (c.writtenSigns s ·.signs) < cells.length) :
    c.writtenCases s cell cells =
      c.writtenVector (cell + cells.findIdx (c.writtenSigns s ·.signs)) := by
  fun_induction writtenCases c s cell cells <;> grind

theorem claim_holds (ok : (checkProof c).isOk) (withVectors : Bool) : c.claim withVectors K := by
  obtain ⟨_, ok⟩ := ok_of_isOk ok
  have holds := locality_holds (K := K) ok
  have walls : c.polynomials.map writtenWall = c.walls (K := K) :=
    List.map_congr_left fun p _ => writtenWall_eq p
  have vector {s θ} (h : Cell c.walls s θ) :
      c.writtenCases s 0 c.cells = c.vector (K := K) c.expression.last 0 (c.cellOf s) := by
    obtain ⟨_, found, _⟩ := (holds.cells s θ h _).mpr rfl
    have := c.writtenCases_eq s 0 c.cells
    simp only [writtenSigns_eq, writtenVector_eq, Nat.zero_add] at this
    exact this (List.getElem?_eq_some_iff.mp found).1
  have : AsymptoticallyLocalWith (K := K) c.expression.written c.walls
      fun s => c.writtenCases s 0 c.cells := {
    cylindrical := holds.expression.cylindrical
    isLocal := fun s ⟨θ, h⟩ => vector h ▸ holds.expression.isLocal s ⟨θ, h⟩
    describes := fun s θ h rational => by
      simp only [vector h, FamilyGraph.value, c.expression.written_eq _ _ _]
      exact holds.expression.describes s θ h rational }
  rw [claim, walls]
  cases withVectors
  · exact ⟨_, this⟩
  · exact this

end Checker.Locality
