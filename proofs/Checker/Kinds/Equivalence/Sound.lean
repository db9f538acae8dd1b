import Checker.Kinds.Equivalence.Check
import Checker.Kinds.Equivalence.SoundForms

/-! # An accepted equivalence or agreement holds -/

namespace Checker

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {d : Nat} {G : Graph} {γ : G.V → Fin d → K}
  {value : Nat → G.V → K} {v : G.V} {atoms : Atoms} {claims : List Inequalities}
  {facts : Inequalities} {wholes : List Bool}

def Inequality.At (value : Nat → G.V → K) (v : G.V) (h : Inequality) : Prop :=
  if h.strict then 0 < h.form.eval value v else 0 ≤ h.form.eval value v

@[simp] theorem Inequality.at_strict {p} : At value v ⟨true, p⟩ ↔ 0 < p.eval value v := Iff.rfl

@[simp] theorem Inequality.at_weak {p} : At value v ⟨false, p⟩ ↔ 0 ≤ p.eval value v := Iff.rfl

theorem Inequality.at_negated {h : Inequality} : h.negated.At value v ↔ ¬ h.At value v := by
  obtain ⟨_ | _, _⟩ := h <;> simp [negated] <;> grind

/-- All the facts hold at `v`. -/
def AllAt (value : Nat → G.V → K) (v : G.V) (facts : Inequalities) : Prop :=
  ∀ h ∈ facts, h.At value v

/-- At each node, one inequality of the claim holds. -/
def Everywhere (value : Nat → G.V → K) (claim : Inequalities) : Prop :=
  ∀ v, ∃ h ∈ claim, h.At value v

theorem AllAt.append {more} (h : AllAt value v facts) (h' : AllAt value v more) :
    AllAt value v (facts ++ more) := List.forall_mem_append.mpr ⟨h, h'⟩

theorem allAt_isZero {p : Form} (h : p.eval value v = 0) : AllAt value v (isZero p) := by
  simp [AllAt, isZero, h]; grind

theorem earlierClaim_mem {number claim} (ok : earlierClaim claims number = .ok claim) :
    claim ∈ claims := by
  unfold earlierClaim at ok
  split at ok <;> cases ok
  exact List.mem_of_getElem? ‹_›

theorem combine_sound {terms sum} (holds : AllAt value v facts)
    (ok : combine facts terms = .ok sum) : sum.At value v := by
  induction terms generalizing sum with
  | nil => cases ok; exact Std.le_refl _
  | cons t terms ih =>
    unfold combine at ok
    split at ok
    · rename_i fact found
      simp only [bind_ok, ensure_ok, exists_unit, pure_ok, decide_eq_true_eq] at ok
      obtain ⟨pos, rest, sums, rfl⟩ := ok
      have first := holds fact (List.mem_of_getElem? found)
      have others := ih sums
      have := mul_pos (b := fact.form.eval value v) (ofRat_pos pos)
      have := mul_nonneg (b := fact.form.eval value v) (Std.le_of_lt (ofRat_pos pos))
      clear ih holds found sums
      obtain ⟨_ | _, _⟩ := fact <;> obtain ⟨_ | _, _⟩ := rest <;> simp at * <;> grind
    · cases ok

namespace Atoms.Valued

variable (valued : atoms.Valued γ value)
include valued

theorem onPiece {result x : Form} {p} (h : result.eval value v = piece (x.eval value v) p) :
    AllAt value v (onPiece result x p) := by
  unfold Checker.onPiece
  split
  · refine allAt_isZero ?_
    match p with
    | [] | [_] | [_, _] => simp [h, valued.const, piece]; grind
  · nofun

theorem pieces {σ : Activation} {result x : Form} {after} (placed : AllAt value v after)
    (h : result.eval value v = σ.eval (x.eval value v)) :
    ∃ more ∈ σ.alternatives result x after, AllAt value v more := by
  induction σ generalizing after with
  | tail p => exact ⟨_, List.mem_cons_self, placed.append (valued.onPiece h)⟩
  | cut p b y rest ih =>
    have above := Form.eval_sub (p := x) (q := .const b) (value := value) (v := v)
    rw [valued.const] at above
    rw [Activation.eval] at h
    (repeat' split at h)
    · exact ⟨_, List.mem_cons_self, placed.append (List.forall_mem_cons.mpr
        ⟨by rw [Inequality.at_strict, Form.eval_neg, above]; clear ih; grind, valued.onPiece h⟩)⟩
    · exact ⟨_, .tail _ List.mem_cons_self, .append (allAt_isZero (by clear ih; grind))
        (allAt_isZero (by rw [Form.eval_sub, valued.const, h, AddCommGroup.sub_self]))⟩
    · obtain ⟨more, mem, holds⟩ := ih (after := [⟨true, x.sub (.const b)⟩])
        (List.forall_mem_singleton.mpr (by rw [Inequality.at_strict, above]; clear ih; grind)) h
      exact ⟨more, .tail _ (.tail _ mem), holds⟩

theorem alternatives (boolean : BooleanFeatures γ) (integers : Wholes value wholes)
    (known : ∀ c ∈ claims, Everywhere value c)
    (holds : AllAt value v facts) {argument : Argument} {cases}
    (ok : argument.alternatives atoms wholes claims facts = .ok cases) :
    ∃ more ∈ cases, AllAt value v more := by
  cases argument <;> simp only [Argument.alternatives, bind_ok, pure_ok, ensure_ok,
    exists_unit] at ok
  case lemma =>
    obtain ⟨claim, found, rfl⟩ := ok
    obtain ⟨h, mem, holds⟩ := known claim (earlierClaim_mem found) v
    exact ⟨[h], List.mem_map_of_mem mem, List.forall_mem_singleton.mpr holds⟩
  case feature atom =>
    split at ok <;> cases ok
    rename_i i found
    have := valued.listed found v ▸ feature_boolean (value := value) (v := v) boolean i
    clear known holds found
    simp [AllAt, valued.const]
    grind
  case integer form =>
    obtain ⟨whole, rfl⟩ := ok
    obtain ⟨m, eq⟩ := integers.form whole v
    have low := OrderedRing.nonpos_intCast_of_nonpos (R := K) m
    have high := OrderedRing.nonneg_intCast_of_nonneg (R := K) (m - 1)
    rw [Ring.intCast_sub, Ring.intCast_one] at high
    simp [AllAt, valued.const, eq, OrderedAdd.neg_nonneg_iff]
    exact (show m ≤ 0 ∨ 0 ≤ m - 1 by omega).imp low high
  case pieces atom =>
    split at ok <;> cases ok
    exact valued.pieces nofun (Form.eval_alone.trans (valued.listed ‹_› v))
  case combine =>
    obtain ⟨sum, sums, ok⟩ := ok
    split at ok
    · rename_i c constant
      have true := combine_sound holds sums
      simp only [Inequality.At, valued.constant constant, ← ofRat_zero (K := K), ofRat_lt,
        ofRat_le] at true
      simp only [bind_ok, ensure_ok, exists_unit] at ok
      clear known holds sums constant
      grind
    · cases ok

theorem refuteCases (boolean : BooleanFeatures γ) (integers : Wholes value wholes)
    (known : ∀ c ∈ claims, Everywhere value c)
    {evidence cases} (ok : refuteCases atoms wholes claims evidence cases = .ok ()) :
    ∀ facts ∈ cases, ¬ AllAt value v facts := by
  induction evidence generalizing cases with
  | nil => simp_all [Checker.refuteCases]
  | cons argument evidence ih =>
    cases cases with
    | nil => nofun
    | cons facts cases =>
      obtain ⟨_, splits, rest⟩ := bind_ok.mp ok
      have ⟨inside, others⟩ := List.forall_mem_append.mp (ih rest)
      refine List.forall_mem_cons.mpr ⟨fun holds => ?_, others⟩
      obtain ⟨more, mem, also⟩ := valued.alternatives boolean integers known holds splits
      exact inside _ (List.mem_map_of_mem mem) (holds.append also)

theorem minusDegree {p : Form} (h : atoms.isMinusDegree p) {u : G.V} (mem : u ∈ G.neighbours v) :
    p.eval value u < 0 := by
  unfold isMinusDegree at h
  split at h <;> simp only [Bool.and_eq_true, beq_iff_eq, Bool.false_eq_true] at h
  have back : v ∈ G.neighbours u :=
    List.mem_filter.mpr ⟨G.complete v, G.symm u v ▸ (List.mem_filter.mp mem).2⟩
  have degree := Beyond.le_sum_map (f := value 0) (fun w _ => by rw [valued.first]; grind) back
  simp only [Form.eval_cons, Form.eval_nil, h.1, valued.listed h.2, Atom.eval, ofRat_neg, ofRat_one,
    valued.first v] at degree ⊢
  grind

theorem ofSummands (known : ∀ c ∈ claims, Everywhere value c) {total number forms}
    (ok : ofSummands atoms claims total number = .ok forms) :
    ∀ u ∈ summands total v, ∃ p ∈ forms, 0 ≤ p.eval value u := by
  simp only [Checker.ofSummands, bind_ok, ensure_ok, exists_unit, pure_ok, List.all_eq_true,
    Bool.not_eq_eq_eq_not, Bool.not_true] at ok
  obtain ⟨claim, found, weak, rfl⟩ := ok
  intro u summand
  obtain ⟨h, mem, holds⟩ := known claim (earlierClaim_mem found) u
  rw [Inequality.At, weak h mem] at holds
  refine ⟨h.form, List.mem_filter.mpr ⟨List.mem_map_of_mem mem, ?_⟩, holds⟩
  cases total
  · simpa using fun minus => Std.not_lt.mpr holds (valued.minusDegree minus summand)
  · rfl

theorem summedClaim (known : ∀ c ∈ claims, Everywhere value c) {total premise window claim}
    (ok : summedClaim atoms claims total premise window = .ok claim) : Everywhere value claim := by
  intro v
  cases window <;> obtain ⟨forms, cited, ok⟩ := bind_ok.mp ok <;>
    have premise := valued.ofSummands (v := v) known cited <;> split at ok <;> try cases ok
  · obtain ⟨_, sums, result⟩ := bind_ok.mp ok
    cases result
    simpa [valued.sum sums] using Beyond.sum_map_nonneg (by simpa using premise)
  · rename_i full h
    obtain ⟨_, cited, ok⟩ := bind_ok.mp ok
    have floor := valued.ofSummands (v := v) known cited
    (repeat' split at ok) <;> try cases ok
    rename_i g _ height constant
    simp only [bind_ok, pure_ok] at ok
    obtain ⟨_, sumG, _, sumH, rfl⟩ := ok
    simp only [List.mem_cons, List.not_mem_nil, or_false, exists_eq_or_imp, exists_eq_left,
      Inequality.at_weak, Form.eval_sub, valued.const, valued.sum sumG,
        valued.sum sumH] at premise floor ⊢
    by_cases filled : ∃ u ∈ summands total v, 0 ≤ Form.eval value full u
    · obtain ⟨u, mem, nonneg⟩ := filled
      have below := Beyond.le_sum_map floor mem
      have := Form.eval_sub.symm.trans (valued.constant constant u)
      clear premise floor known
      exact .inl (by grind)
    · exact .inr (Beyond.sum_map_nonneg fun u mem =>
        (premise u mem).resolve_left fun h => filled ⟨u, mem, h⟩)

theorem checkClaims (boolean : BooleanFeatures γ) (integers : Wholes value wholes)
    (known : ∀ c ∈ claims, Everywhere value c) {lemmas}
    (ok : checkClaims atoms wholes claims lemmas = .ok ()) :
    ∀ c ∈ lemmas.map (·.1), Everywhere value c := by
  induction lemmas generalizing claims with
  | nil => nofun
  | cons first lemmas ih =>
    simp only [Checker.checkClaims, bind_ok, within_ok, exists_unit] at ok
    obtain ⟨derived, rest⟩ := ok
    have holds : Everywhere value first.1 := by
      split at derived
      · exact fun v => Classical.byContradiction fun none =>
          valued.refuteCases (v := v) boolean integers known derived _ List.mem_cons_self <|
            List.forall_mem_map.mpr fun h mem => Inequality.at_negated.mpr (none ⟨h, mem, ·⟩)
      · simp only [bind_ok, ensure_ok, beq_iff_eq] at derived
        obtain ⟨_, sums, eq⟩ := derived
        exact eq ▸ valued.summedClaim known sums
    exact List.forall_mem_cons.mpr ⟨holds,
      ih (List.forall_mem_append.mpr ⟨known, List.forall_mem_singleton.mpr holds⟩) rest⟩

end Atoms.Valued

theorem Activation.eventuallyConstant_of_short {σ : Activation} (first : σ.first.length ≤ 1)
    (last : σ.last.length ≤ 1) : EventuallyConstant (σ.eval (K := K)) := by
  have constant {p : List Rat} (short : p.length ≤ 1) (x : K) : piece x p = piece 0 p := by
    match p with | [] | [_] => simp [piece, Semiring.mul_zero]
  have order (a b : K) : ∃ c, a ≤ c ∧ b ≤ c := ⟨a + relu (b - a), by grind [relu]⟩
  obtain ⟨a, low⟩ := σ.exists_low (K := K)
  obtain ⟨b, high⟩ := σ.exists_high (K := K)
  obtain ⟨c, le, past⟩ := order a b
  exact ⟨a, c, _, _, le, fun x h => (low x h).trans (constant first x),
    fun x h => (high x (Std.le_trans past h)).trans (constant last x)⟩

theorem constantTails_sound :
    constantTails.Sound fun _ (e : Expr K d) => e.ActivationsIn EventuallyConstant where
  one := trivial
  feature _ _ := trivial
  scale _ := id
  add h h' := ⟨h, h'⟩
  agg h _ := h
  total h _ := h
  swap {_ cs op es} sum h := by
    have same (e) :
        (op e).ActivationsIn EventuallyConstant ↔ e.ActivationsIn EventuallyConstant := by
      rcases sum with rfl | rfl <;> rfl
    rw [same] at h
    induction cs generalizing es <;> cases es <;> try exact h
    rename_i ih _ _
    exact ⟨(same _).mpr h.1, ih h.2⟩
  act h ok := by
    simp only [constantTails, ensure_ok, Bool.and_eq_true, decide_eq_true_eq] at ok
    exact ⟨Activation.eventuallyConstant_of_short ok.1 ok.2, h⟩

theorem verdicts_agree {counting} {c : Equivalence} (ok : checkDerivation counting c = .ok ()) :
    c.Agrees K := by
  intro d own other G γ boolean v
  simp only [checkDerivation, bind_ok, within_ok, exists_unit, ensure_ok, beq_iff_eq] at ok
  obtain ⟨atoms, lemmas, q, formQ, e, formE, last⟩ := ok
  obtain ⟨value, valued⟩ := Atoms.exists_values atoms γ
  have holds (claim) (mem : claim ∈ (c.lemmas.map (·.1)).drop (c.lemmas.length - 2)) :=
    valued.checkClaims boolean (valued.wholes boolean counting) (by simp) lemmas claim
      (List.mem_of_mem_drop mem) v
  rw [← valued.domain.run own formQ, ← valued.domain.run other formE]
  simp only [last, List.mem_cons, List.not_mem_nil, or_false, forall_eq_or_imp, forall_eq,
    exists_eq_or_imp, exists_eq_left, Inequality.at_negated, Inequality.at_strict] at holds
  exact ⟨holds.1.neg_resolve_left, holds.2.neg_resolve_left⟩

theorem equivalence_holds {c : Equivalence} (ok : checkEquivalence c = .ok ()) : c.Holds K := by
  simp only [checkEquivalence, bind_ok, within_ok, exists_unit] at ok
  exact fun d own other => ⟨constantTails_sound.run other ok.1,
    fun G γ boolean v => (verdicts_agree ok.2 d own other G γ boolean v).symm⟩

end Checker
