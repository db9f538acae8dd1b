import Checker.Sound.Derive
import Checker.Sound.EStar
import Checker.Written.Arithmetic

/-! # An expression as a reader writes it, with the values of its meaning on every graph -/

namespace Checker

open Paper Lean.Grind Classical

variable {K : Type} [ArchimedeanField K] {d : Nat}

/-! ## Activations -/

/-- The paper's `relu` and `trRelu` are of this form already. -/
noncomputable def Activation.clauses (x : K) : Activation → K
  | tail p => writtenPiece x p
  | cut p b v rest =>
    if pieceAt b p = v then if x ≤ numeral b then writtenPiece x p else rest.clauses x
    else if x < numeral b then writtenPiece x p
    else if x = numeral b then numeral v else rest.clauses x

theorem Activation.clauses_eq (x : K) (σ : Activation) : σ.clauses x = σ.eval x := by
  induction σ with
  | tail p => exact writtenPiece_eq x p
  | cut p b v rest ih =>
    have := ofRat_pieceAt (K := K) b p
    simp only [clauses, eval, numeral_eq, writtenPiece_eq, ih]
    grind

noncomputable def Activation.written (σ : Activation) : K → K :=
  if σ = cut [] 0 0 (tail [1]) then bool
  else if σ = cut [-1] 0 0 (tail [1]) then sgn
  else fun x => σ.clauses x

theorem Activation.written_eq (σ : Activation) : (σ.written : K → K) = σ.eval := by
  funext x
  unfold written
  (repeat' split) <;> try subst σ
  · simp only [Paper.bool, eval, piece, ofRat_zero, ofRat_one]; grind [ofRat_zero]
  · simp only [sgn, eval, piece, ofRat_zero, ofRat_one, ofRat_neg]; grind [ofRat_zero]
  · exact σ.clauses_eq x

/-! ## Steps -/

def combination (terms : List (Rat × Expr K d)) : Expr K d :=
  signedSum .add .sub (.scale 0 .one) (fun c e => if c = 1 then e else .scale (numeral c) e) terms

/-- As `Step.arguments`. -/
def Step.written (x : List (Expr K d)) : Step → List (Expr K d)
  | linear terms => [combination ((terms.map (·.1)).zip x)]
  | layer _ self neigh all bias _ => bias.zipIdx.map fun (b, i) => combination <|
    (self.row i).zip x ++ ((neigh.row i).zip (x.map .agg) ++
      ((all.row i).zip (x.map .total) ++ [(b, .one)]))
  | step => step.arguments x

/-- The units of the first `count` steps. -/
noncomputable def Expression.writtenSteps (e : Expression) : Nat → List (List (Expr K d))
  | 0 => []
  | i + 1 =>
    let earlier := e.writtenSteps i
    let units := (e.step i).written <|
      (e.step i).inputs.flatMap fun j => if j < i then earlier.getD (i - 1 - j) [] else []
    (match e.activation i with
      | none => units
      | some σ => units.map (.act σ.written)) :: earlier

noncomputable def Expression.written (e : Expression) : Expr K d :=
  ((e.writtenSteps (e.last + 1)).headD []).headD .one

/-- A target that is E⋆ is called so. -/
noncomputable def Expression.named (e : Expression) : {d : Nat} → Expr K d
  | 1 => bif e.isEStar then eStar else e.written
  | _ => e.written

/-! ## They have the same values -/

section Values

variable {G : Graph} {γ : G.V → Fin d → K} {x y : List (Expr K d)}

def Alike (G : Graph) (γ : G.V → Fin d → K) (x y : List (Expr K d)) : Prop :=
  x.map (·.eval G γ) = y.map (·.eval G γ)

theorem Alike.map {op : Expr K d → Expr K d} (h : Alike G γ x y)
    (congr : ∀ a b : Expr K d, a.eval G γ = b.eval G γ → (op a).eval G γ = (op b).eval G γ) :
    Alike G γ (x.map op) (y.map op) := by
  induction x generalizing y with
  | nil => cases y <;> simp_all [Alike]
  | cons a x ih =>
    match y, h with
    | b :: y, h =>
      have ⟨head, tail⟩ := List.cons.inj h
      exact congr_cons (congr a b head) (ih tail)
where
  congr_cons {a b : Expr K d} {x y} (head : a.eval G γ = b.eval G γ) (tail : Alike G γ x y) :
      Alike G γ (a :: x) (b :: y) := by simp_all [Alike]

theorem Alike.agg (h : Alike G γ x y) : Alike G γ (x.map .agg) (y.map .agg) :=
  h.map fun _ _ same => funext fun _ => by simp only [Expr.eval, same]

theorem Alike.total (h : Alike G γ x y) : Alike G γ (x.map .total) (y.map .total) :=
  h.map fun _ _ same => funext fun _ => by simp only [Expr.eval, same]

theorem eval_combination (terms : List (Rat × Expr K d)) (v) :
    (combination terms).eval G γ v = (terms.map fun t => ofRat t.1 * t.2.eval G γ v).sum := by
  refine value_signedSum _ _ _ _ (Expr.eval G γ · v) (Expr.eval G γ · v) (fun _ _ => rfl)
    (fun _ _ => ?_) (Semiring.zero_mul _) (fun c e => ?_) terms
  · simp only [Expr.sub, Expr.eval]; grind
  · split <;> simp [Expr.eval, Semiring.one_mul, *]

theorem Alike.dot (h : Alike G γ x y) (cs : List Rat) (v) :
    ((cs.zip x).map fun t => ofRat t.1 * t.2.eval G γ v).sum = (dot cs y).eval G γ v := by
  induction cs generalizing x y with
  | nil => simp [Checker.dot, Expr.eval, Semiring.zero_mul]
  | cons c cs ih =>
    match x, y, h with
    | [], [], _ => simp [Checker.dot, Expr.eval, Semiring.zero_mul]
    | a :: x, b :: y, h =>
      have ⟨head, tail⟩ := List.cons.inj h
      simp only [List.zip_cons_cons, List.map_cons, List.sum_cons, ih tail, Checker.dot, Expr.eval,
        head]

theorem Alike.step (h : Alike G γ x y) (step : Step) :
    Alike G γ (step.written x) (step.arguments y) := by
  have sum_append (a b : List K) : (a ++ b).sum = a.sum + b.sum := by
    induction a <;> simp [*] <;> grind
  cases step <;> simp only [Step.written, Step.arguments]
  case one | feature => rfl
  case act => exact h
  case total => exact h.total
  case agg _ times =>
    refine h.map fun a b same => ?_
    induction times with
    | zero => exact same
    | succ k ih => funext v; simp only [Nat.repeat, Expr.eval, ih]
  case linear terms =>
    exact congrArg ([·]) (funext fun v => (eval_combination _ v).trans (h.dot _ v))
  case layer =>
    simp only [Alike, List.map_map]
    refine List.map_congr_left fun (b, i) _ => funext fun v => ?_
    simp only [Function.comp, eval_combination, List.map_append, sum_append, h.dot, h.agg.dot,
      h.total.dot, List.map_cons, List.map_nil, List.sum_cons, List.sum_nil, Expr.eval]
    clear sum_append
    grind

theorem Expression.writtenSteps_alike (e : Expression) (count : Nat) :
    ∀ j < count, Alike G γ ((e.writtenSteps count).getD (count - 1 - j) []) (e.units j) := by
  induction count with
  | zero => nofun
  | succ i ih =>
    intro j before
    by_cases last : j = i
    · subst last
      have inputs : Alike G γ
          ((e.step j).inputs.flatMap fun k =>
            if k < j then (e.writtenSteps j).getD (j - 1 - k) [] else [])
          ((e.step j).inputs.flatMap fun k => if k < j then e.units k else []) := by
        simp only [Alike, List.map_flatMap]
        congr 1
        funext k
        split
        · exact ih k ‹_›
        · rfl
      rw [units, show j + 1 - 1 - j = 0 by omega, writtenSteps]
      cases e.activation j with
      | none => exact inputs.step _
      | some σ =>
        simp only [List.getD_cons_zero, σ.written_eq]
        exact (inputs.step _).map fun _ _ same => funext fun _ => by simp only [Expr.eval, same]
    · rw [show i + 1 - 1 - j = i - 1 - j + 1 by omega]
      exact ih j (by omega)

end Values

theorem Expression.written_eq (e : Expression) :
    NumericallyEquivalent (e.written : Expr K d) e.meaning := by
  intro G γ v
  have alike := e.writtenSteps_alike (G := G) (γ := γ) (e.last + 1) e.last (Nat.lt_add_one _)
  rw [show e.last + 1 - 1 - e.last = 0 by omega, ← List.headD_eq_getD] at alike
  rw [written, meaning]
  generalize (e.writtenSteps (K := K) (d := d) _).headD [] = x, e.units (K := K) (d := d) _ = y
    at alike
  cases x <;> cases y <;> simp_all [Alike]

theorem Expression.named_eq (e : Expression) :
    NumericallyEquivalent (e.named : Expr K d) e.meaning := by
  unfold named
  split
  · cases h : e.isEStar
    · exact e.written_eq
    · exact fun G γ v => (isEStar_sound h G γ v).symm
  · exact e.written_eq

theorem Expression.differ {e target : Expression}
    (h : ¬ BooleanEquivalent (e.meaning : Expr K d) target.meaning) :
    ¬ BooleanEquivalent (e.written : Expr K d) target.named := by
  simpa only [BooleanEquivalent, e.written_eq _ _ _, target.named_eq _ _ _] using h

end Checker
