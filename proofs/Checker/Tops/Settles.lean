import Checker.Sound.Locality
import Paper.Section8

/-! # A step whose vector is never formed has one all the same, by the cases of Lemma 8.1 -/

namespace Checker

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {U : Point K → Prop} {marked marked' : Prop}
    {e e' : Expr K 1} {es : List (Expr K 1)}

/-- On `U`, the unit is eventually one vector of polynomials, which is local if `marked`. -/
def Settles (U : Point K → Prop) (marked : Prop) (e : Expr K 1) : Prop :=
  ∃ q : ClassVector K, (∀ X, ∃ p : Polynomial, ∀ N θ, p.eval N θ = q X N θ) ∧
    (marked → IsLocal q) ∧ ∀ θ, U θ → Paper.Describes q e θ

theorem exists_sum {f : Class → K → Point K → K}
    (h : ∀ Y, ∃ p : Polynomial, ∀ N θ, p.eval N θ = f Y N θ) :
    ∃ p : Polynomial, ∀ N θ, p.eval N θ = Class.sum (f · N θ) :=
  have ⟨v, eq⟩ := Classical.axiomOfChoice h
  ⟨((((v .O).add (v .W₁p)).add (v .W₁m)).add (v .W₂p)).add (v .W₂m), by simp [eq, Class.sum]⟩

theorem exists_entry (X Y : Class) :
    ∃ p : Polynomial, ∀ (N : K) θ, p.eval N θ = quotientMatrix N θ X Y := by
  let one := Polynomial.const 1
  unfold quotientMatrix
  refine ⟨match X, Y with
    | .O, .O => (Polynomial.N.scale 2).mul .α
    | .O, _ | _, .O => one
    | .W₁p, .W₁p | .W₁m, .W₁m => .mul .N (one.add .u₁)
    | .W₁p, .W₁m | .W₁m, .W₁p => .mul .N (one.sub .u₁)
    | .W₂p, .W₂p | .W₂m, .W₂m => .mul .N (one.add .u₂)
    | .W₂p, .W₂m | .W₂m, .W₂p => .mul .N (one.sub .u₂)
    | _, _ => [], ?_⟩
  cases X <;> cases Y <;> simp [one]

namespace Settles

theorem mono (imp : marked' → marked) : Settles U marked e → Settles U marked' e :=
  .imp fun _ => .imp_right (.imp_left (· ∘ imp))

theorem one : Settles U marked .one :=
  ⟨fun _ _ _ => 1, fun _ => ⟨.const 1, by simp⟩, fun _ => .const _,
    fun _ _ => Eventually.of_forall fun _ _ => rfl⟩

theorem scale (c : Rat) : Settles U marked e → Settles U marked (.scale (ofRat c) e)
  | ⟨q, polynomial, isLocal, h⟩ =>
    ⟨fun X N θ => ofRat c * q X N θ,
      fun X => have ⟨p, eq⟩ := polynomial X; ⟨p.scale c, by simp [eq]⟩,
      fun m => (isLocal m).scale _,
      fun θ inside => Eventually.mono (h θ inside) fun _ eq _ => by simp only [Expr.classValue, eq]⟩

theorem add : Settles U marked e → Settles U marked e' → Settles U marked (.add e e')
  | ⟨q, polynomial, isLocal, h⟩, ⟨q', polynomial', isLocal', h'⟩ =>
    ⟨fun X N θ => q X N θ + q' X N θ,
      fun X =>
        have ⟨p, eq⟩ := polynomial X
        have ⟨p', eq'⟩ := polynomial' X
        ⟨p.add p', by simp [eq, eq']⟩,
      fun m => (isLocal m).add (isLocal' m),
      fun θ inside => (Eventually.and (h θ inside) (h' θ inside)).mono fun _ ⟨eq, eq'⟩ _ => by
        simp only [Expr.classValue, eq, eq']⟩

theorem agg : Settles U marked e → Settles U marked (.agg e)
  | ⟨q, polynomial, isLocal, h⟩ =>
    ⟨q.agg,
      fun X => exists_sum fun Y =>
        have ⟨entry, isEntry⟩ := exists_entry (K := K) X Y
        have ⟨p, eq⟩ := polynomial Y
        ⟨entry.mul p, by simp [isEntry, eq]⟩,
      fun m => (isLocal m).agg,
      fun θ inside => Eventually.mono (h θ inside) fun _ eq _ => by
        simp only [Expr.classValue, eq, ClassVector.agg]⟩

theorem total : Settles U marked e → Settles U marked (.total e)
  | ⟨q, polynomial, isLocal, h⟩ => by
    refine ⟨fun _ N θ => Class.sum fun Y => 2 * N * q Y N θ, fun _ => exists_sum fun Y => ?_,
      fun m => ?_, fun θ inside => Eventually.mono (h θ inside) fun _ eq _ => ?_⟩
    · obtain ⟨p, eq⟩ := polynomial Y
      exact ⟨(Polynomial.N.scale 2).mul p, by simp [eq]⟩
    · have parts := isLocal m
      clear polynomial isLocal h
      have sum : A₀ fun N θ => Class.sum fun Y => 2 * N * q Y N θ :=
        (((parts.O.add parts.w₁).add parts.w₂).mul_N (.const 2)).congr (by grind [Class.sum])
      exact ⟨sum, sum.add sum, sum.add sum, sum.mono (by simp), sum.mono (by simp),
        sum.mono (by simp), sum.mono (by simp)⟩
    · simp only [Expr.classValue, eq]

theorem dot (h : ∀ e ∈ es, Settles U marked e) (cs : List Rat) : Settles U marked (dot cs es) := by
  have zero : Settles U marked (.scale 0 .one) := by simpa using scale (U := U) 0 one
  fun_induction Checker.dot cs es
  · rename_i ih
    exact ((h _ (.head _)).scale _).add (ih fun e mem => h e (.tail _ mem))
  · exact zero

theorem arguments (h : ∀ e ∈ es, Settles U marked e) (step : Step) :
    ∀ e ∈ step.arguments es, Settles U marked e := by
  have near : ∀ e ∈ es.map .agg, Settles U marked e := List.forall_mem_map.mpr (h · · |>.agg)
  have far : ∀ e ∈ es.map .total, Settles U marked e := List.forall_mem_map.mpr (h · · |>.total)
  cases step <;> simp only [Step.arguments, List.forall_mem_singleton]
  case one => exact one
  case feature =>
    split
    · exact ⟨fun X _ _ => X.feature,
        fun X => ⟨.const (if X = .W₁p ∨ X = .W₂p then 1 else 0), by cases X <;> simp [Class.feature]⟩,
        fun _ => .const _, fun _ _ => Eventually.of_forall fun _ _ => rfl⟩
    · exact dot h []
  case linear => exact dot h _
  case agg _ times =>
    refine List.forall_mem_map.mpr fun e mem => ?_
    induction times with
    | zero => exact h e mem
    | succ _ ih => exact ih.agg
  case total => exact far
  case act => exact h
  case layer =>
    exact List.forall_mem_map.mpr fun _ _ =>
      ((dot h _).add (dot near _)).add ((dot far _).add (one.scale _))

/-- An activation that on each class ends in one of its pieces. -/
theorem act {σ : K → K} (tails : ∀ X, ∃ tail, ∀ θ, U θ → Eventually fun N =>
      σ (e.classValue (N : K) θ X) = piece (e.classValue (N : K) θ X) tail) :
    Settles U marked e → Settles U False (.act σ e)
  | ⟨q, polynomial, _, h⟩ =>
    have ⟨tail, tails⟩ := Classical.axiomOfChoice tails
    ⟨fun X N θ => piece (q X N θ) (tail X),
      fun X => have ⟨p, eq⟩ := polynomial X; ⟨compose p (tail X), by simp [eval_compose, eq]⟩,
      nofun,
      fun θ inside => (Eventually.and (h θ inside) (.forall_class (tails · θ inside))).mono
        fun _ ⟨eq, ends⟩ X => (ends X).trans (by rw [eq])⟩

end Settles

theorem Right.settles {flag v} (h : Right U flag v es) (inhabited : ∃ θ, U θ) :
    ∀ e ∈ es, Settles U flag e := by
  intro e mem
  obtain ⟨unit, found⟩ := List.getElem?_of_mem mem
  obtain ⟨θ, inside⟩ := inhabited
  exact ⟨fun X N θ => ((v X).getD unit []).eval N θ, fun _ => ⟨_, fun _ _ => rfl⟩,
    fun marked => (h θ inside).2 marked unit (List.getElem?_eq_some_iff.mp found).1,
    fun θ inside => .forall_class fun X => ((h θ inside).1 X).mono fun _ gives => gives.getD found⟩

theorem exists_right {flag : Bool} (h : ∀ e ∈ es, Settles U flag e) : ∃ v, Right U flag v es := by
  induction es with
  | nil => exact ⟨fun _ => [], fun _ _ => ⟨fun _ => .of_forall fun _ => rfl, nofun⟩⟩
  | cons e es ih =>
    have ⟨⟨q, polynomial, isLocal, describes⟩, rest⟩ := List.forall_mem_cons.mp h
    obtain ⟨v, right⟩ := ih rest
    obtain ⟨p, eq⟩ := Classical.axiomOfChoice polynomial
    refine ⟨fun X => p X :: v X, fun θ inside => ⟨fun X => ?_, fun marked unit present => ?_⟩⟩
    · refine (Eventually.and (describes θ inside) ((right θ inside).1 X)).mono
        fun N ⟨head, tail⟩ => ?_
      simp only [Gives, List.map_cons, eq, head] at tail ⊢
      rw [tail]
    · cases unit with
      | zero => simpa only [List.getD_cons_zero, eq] using isLocal marked
      | succ unit => exact (right θ inside).2 marked unit (Nat.lt_of_succ_lt_succ present)

end Checker
