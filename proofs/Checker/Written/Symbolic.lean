import Checker.Kinds.Symbolic.Sound
import Checker.Written.Expression

/-! # The claim of a certificate for all weights, as a reader writes it -/

namespace Checker

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] (w : Nat → K) (f : Nat → K → K) (c : Nat → Class → K)

/-- `(p) * w 0 * c 3 .O + …`. -/
def Combination.written (N : K) (θ : Point K) (q : Combination) : K :=
  match q.map fun t => t.1.foldl (· * ·.eval w c) (t.2.written N θ) with
  | [] => 0
  | first :: rest => rest.foldl (· + ·) first

theorem Combination.written_eq (N : K) (θ : Point K) (q : Combination) :
    q.written w c N θ = q.eval w c N θ := by
  have product (m : List Symbol) (x : K) :
      m.foldl (· * ·.eval w c) x = Symbol.product w c m * x := by
    induction m generalizing x <;> simp [Symbol.product, *] <;> grind
  have sum (q : Combination) (x : K) :
      (q.map fun t => Symbol.product w c t.1 * t.2.eval N θ).foldl (· + ·) x =
        x + q.eval w c N θ := by
    clear product
    induction q generalizing x <;> simp [*] <;> grind
  cases q <;> simp [written, product, sum]

namespace Symbolic

variable (s : Symbolic)

/-- As `next`. -/
noncomputable def writtenNext (i : Nat) (h : Nat → Expr K 1) : Expr K 1 :=
  match s.steps.getD i .one with
  | .act k arg =>
    match s.applied k with
    | .weight => .scale (w k) (h arg)
    | .unknown => .act (f k) (h arg)
    | .known σ => .act σ.written (h arg)
  | step => (step.written (step.inputs.map h)).headD .one

theorem written_eq (n i : Nat) (G : Graph) (γ : G.V → Fin 1 → K) :
    (upTo (s.writtenNext w f) n i).eval G γ = (upTo (s.next w f) n i).eval G γ := by
  induction n generalizing i with
  | zero => rfl
  | succ n ih =>
    cases h : i.beq n <;> simp only [upTo, h, cond_true, cond_false, ih, writtenNext, next]
    generalize s.steps.getD n .one = step
    have inputs : Alike G γ (step.inputs.map (upTo (s.writtenNext w f) n))
        (step.inputs.map (upTo (s.next w f) n)) := by
      simp only [Alike, List.map_map, Function.comp_def, ih]
    cases step
    case act k _ =>
      dsimp only
      cases s.applied k <;> funext v <;> simp only [Expr.eval, ih, Activation.written_eq]
    all_goals exact head (inputs.step _)
where
  head {x y : List (Expr K 1)} (alike : Alike G γ x y) :
      (x.headD .one).eval G γ = (y.headD .one).eval G γ := by
    cases x <;> cases y <;> simp_all [Alike]

def writtenVector : ClassVector K := fun X N θ =>
  let on (X : Class) := (s.vector (s.steps.size - 1) X).written w c N θ
  match X with
  | .O => on .O | .W₁p => on .W₁p | .W₁m => on .W₁m | .W₂p => on .W₂p | .W₂m => on .W₂m

/-- With the last vector spelled out, or where that is long without it. -/
def claim (withVectors : Bool) (K : Type) [ArchimedeanField K] : Prop :=
  ∀ (w : Nat → K) (f : Nat → K → K), (∀ k, EventuallyConstant (f k)) →
    let h := upTo (s.writtenNext w f) s.steps.size (s.steps.size - 1)
    bif withVectors then
      ∃ (walls : List (Point K → K)) (c : SignAssignment K → Nat → Class → K),
        AsymptoticallyLocalWith h walls fun signs => s.writtenVector w (c signs)
    else AsymptoticallyLocal h

theorem claim_holds {s : Symbolic} (ok : (checkSymbolic s).isOk) (withVectors : Bool) :
    s.claim withVectors K := by
  obtain ⟨_, ok⟩ := ok_of_isOk ok
  intro w f ec
  obtain ⟨Ps, c, _, holds⟩ := symbolic_holds ok w f ec
  simp only [checkSymbolic, bind_ok, exists_unit, ensure_ok, Bool.and_eq_true, bne_iff_ne] at ok
  have holds := holds (s.steps.size - 1) (by omega)
  have vector (c) : s.writtenVector w c =
      fun X N θ => (s.vector (s.steps.size - 1) X).eval w c N θ := by
    funext X N θ
    cases X <;> exact Combination.written_eq ..
  have : AsymptoticallyLocalWith (upTo (s.writtenNext w f) s.steps.size (s.steps.size - 1)) Ps
      fun signs => s.writtenVector w (c signs) := by
    simp only [vector]
    exact { holds with
      describes := by simpa only [FamilyGraph.value, written_eq, meaning] using holds.describes }
  cases withVectors
  · exact ⟨_, _, this⟩
  · exact ⟨_, _, this⟩

end Symbolic

end Checker
