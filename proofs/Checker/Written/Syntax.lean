import Lean.Elab.Deriving.ToExpr
import Lean.Elab.Tactic.Basic
import Lean.Meta.Tactic.Refl
import Checker.Reader.Certificate

/-! # The two pieces of syntax that written files use

Neither needs trust: each only builds a term, which Lean's kernel then checks. -/

namespace Checker

open Lean (ToExpr toExpr mkApp mkApp2 mkConst mkRawNatLit)

/-! Bare literals, which the kernel need not unfold. -/

local instance (priority := high) : ToExpr Nat := ⟨mkRawNatLit, mkConst ``Nat⟩

local instance (priority := high) : ToExpr Int where
  toTypeExpr := mkConst ``Int
  toExpr
    | .ofNat n => mkApp (mkConst ``Int.ofNat) (toExpr n)
    | .negSucc n => mkApp (mkConst ``Int.negSucc) (toExpr n)

local instance (priority := high) : ToExpr Rat where
  toTypeExpr := mkConst ``Rat
  toExpr r := if r.den = 1 then mkApp (mkConst ``Rat.ofInt) (toExpr r.num)
    else mkApp2 (mkConst ``mkRat) (toExpr r.num) (toExpr r.den)

deriving instance ToExpr for Paper.Point
deriving instance ToExpr for Paper.Class
deriving instance ToExpr for PerClass
deriving instance ToExpr for Monomial
deriving instance ToExpr for Activation
deriving instance ToExpr for Row
deriving instance ToExpr for Step
deriving instance ToExpr for Expression

deriving instance ToExpr for Leaf
deriving instance ToExpr for Variable
deriving instance ToExpr for Evidence
deriving instance ToExpr for Lemma
deriving instance ToExpr for Case

local instance : ToExpr (Paper.Class → List Case) where
  toTypeExpr := .forallE `X (mkConst ``Paper.Class) (Lean.toTypeExpr (List Case)) .default
  toExpr cases :=
    mkApp2 (mkConst ``PerClass.get) (Lean.toTypeExpr (List Case)) (toExpr (PerClass.of cases))

deriving instance ToExpr for Entry
deriving instance ToExpr for Locality
deriving instance ToExpr for Symbol
deriving instance ToExpr for Applied

local instance : ToExpr (Paper.Class → Combination) where
  toTypeExpr := .forallE `X (mkConst ``Paper.Class) (Lean.toTypeExpr Combination) .default
  toExpr q := mkApp2 (mkConst ``PerClass.get) (Lean.toTypeExpr Combination) (toExpr (PerClass.of q))

deriving instance ToExpr for Symbolic
deriving instance ToExpr for Witness
deriving instance ToExpr for Refutation
deriving instance ToExpr for StatedClass
deriving instance ToExpr for StatedFamily
deriving instance ToExpr for ListedGraph
deriving instance ToExpr for FamilyRefutation
deriving instance ToExpr for SmallRefutation
deriving instance ToExpr for Solved
deriving instance ToExpr for Separation
deriving instance ToExpr for Operation
deriving instance ToExpr for Tensor
deriving instance ToExpr for KindedTensor
deriving instance ToExpr for Architecture
deriving instance ToExpr for Atom
deriving instance ToExpr for Inequality
deriving instance ToExpr for Argument
deriving instance ToExpr for Derivation
deriving instance ToExpr for Equivalence
deriving instance ToExpr for Absence
deriving instance ToExpr for Pattern
deriving instance ToExpr for Pair
deriving instance ToExpr for Certificate

/-- The data of a certificate, given as JSON. -/
elab "certificate% " json:str : term =>
  match Read.certificate json.getString.toUTF8 with
  | .ok certificate => return toExpr certificate
  | .error fault => throwError "the certificate is malformed: {fault.reason}"

/-- Reflexivity, left for the kernel to check, which is far faster at it than the elaborator. -/
elab "kernel_rfl" : tactic => Lean.Elab.Tactic.liftMetaFinishingTactic (·.refl (check := false))

end Checker
