import Beyond.Main
import Checker.Kinds.Hub.Sound
import Checker.Kinds.Separation.Check
import Checker.Kinds.Separation.SoundSigns

/-! # An accepted separation certificate meets the criterion -/

namespace Checker

open Paper Lean.Grind
open Beyond (HubClass HubFamily InBox)

variable {K : Type} [ArchimedeanField K] {d : Nat} {N : K} {θ : Point K} {f : Family} {S : Side}

theorem eval_twoNα : twoNα.eval N θ = 2 * N * θ.α := by simp [twoNα, Monomial.eval]; grind

theorem eval_symbolicMatrix (X Y : HubClass) :
    (symbolicMatrix f.shape X Y).eval N θ = (f.hub d).matrix N θ X Y := by
  have trees : (f.hub d).treeClasses = f.shape.treeClasses := rfl
  have links : (f.hub d).links = f.shape.links := rfl
  rcases X with (_ | _ | _ | _ | _) | _ <;> rcases Y with (_ | _ | _ | _ | _) | _ <;>
    simp [symbolicMatrix, HubFamily.matrix, quotientMatrix, apply_ite (Polynomial.eval N θ),
      eval_twoNα, trees, links, Monomial.eval] <;> grind

theorem eval_symbolicSize (X : HubClass) :
    (symbolicSize f.shape X).eval N θ = (f.hub d).size N θ X := by
  have count : (f.hub d).count = f.shape.count := rfl
  cases X <;> simp [symbolicSize, HubFamily.size, eval_twoNα, Monomial.eval, count] <;> grind

theorem eval_rowTimes {C : Type} {classes : List C} {x : List Polynomial} {g : C → K}
    (eq : x.map (Polynomial.eval N θ) = classes.map g) (w : C → Polynomial) :
    (rowTimes (classes.map w) x).eval N θ = (classes.map fun Y => (w Y).eval N θ * g Y).sum := by
  simp only [rowTimes, Polynomial.eval_sum, List.map_zipWith, Polynomial.eval_mul]
  rw [← List.zipWith_map (f := (· * ·)), eq, List.map_map, List.zipWith_map, List.zipWith_self]
  rfl

/-- θ lies in Θ, in the box, and on the side. -/
structure Side.Has (S : Side) (F : HubFamily d) (θ : Point K) : Prop where
  inTheta : F.InTheta θ
  inBox : S.box.Has θ
  sign : HasSign S.positive (S.g.at θ)

theorem Side.activate_sound {σ q r} (has : S.Has (f.hub d) θ)
    (ok : S.activate (f.shape.treeClasses == 0) σ q = .ok r) :
    Eventually fun N => r.eval (N : K) θ = σ.eval (q.eval (N : K) θ) := by
  unfold activate at ok
  split at ok
  · obtain ⟨_, value, rfl⟩ := map_ok.mp ok
    exact .of_forall fun _ => by
      rw [Polynomial.eval_const, Activation.at_ok value, Polynomial.eval_constant ‹_›]
  simp only [bind_ok, ensure_ok, exists_unit, bne_iff_ne] at ok
  obtain ⟨grows, ok⟩ := ok
  obtain ⟨rises, sign, rfl⟩ : ∃ rises, HasSign rises (q.leading.at θ) ∧
      compose q (bif rises then σ.last else σ.first) = r := by
    have plain {p : Polynomial} (h : (f.shape.treeClasses == 0 && p.plainlyPositive) = true) :
        0 < p.eval 1 θ := by
      rw [Bool.and_eq_true, beq_iff_eq] at h
      exact p.pos_of_plain ((if_pos h.1).mp has.inTheta) h.2
    (repeat' split at ok) <;> simp only [bind_ok, pure_ok, exists_eq_left'] at ok
    · exact ⟨true, plain ‹_›, ok⟩
    · have neg := plain ‹_›
      exact ⟨false, OrderedAdd.neg_pos_iff.mp (Polynomial.eval_neg (K := K) ▸ neg), ok⟩
    · exact ok.imp fun _ => .imp_left (Side.sign_sound has.inBox has.sign)
  cases rises
  · obtain ⟨B, low⟩ := σ.exists_low (K := K)
    exact ((q.diverges grows B).2 sign).mono fun _ past => by rw [low _ past, eval_compose]; rfl
  · obtain ⟨B, high⟩ := σ.exists_high (K := K)
    exact ((q.diverges grows B).1 sign).mono fun _ past => by rw [high _ past, eval_compose]; rfl

theorem Side.activateAll_sound {σ} {x y : List Polynomial} (has : S.Has (f.hub d) θ)
    (ok : mapEach (S.activate (f.shape.treeClasses == 0) σ) x = .ok y) :
    Eventually fun N =>
      y.map (Polynomial.eval (N : K) θ) = (x.map (Polynomial.eval (N : K) θ)).map σ.eval := by
  induction x generalizing y with
  | nil => cases ok; exact .of_forall fun _ => rfl
  | cons q x ih =>
    simp only [mapEach, bind_ok, pure_ok] at ok
    obtain ⟨_, first, _, rest, rfl⟩ := ok
    exact ((activate_sound has first).and (ih rest)).mono fun _ eq => by
      simp only [List.map_cons, eq]

theorem Side.domain_sound (has : S.Has (f.hub d) θ) : (S.domain f).Sound fun x (e : Expr K d) =>
    Eventually fun N =>
      x.map (Polynomial.eval (N : K) θ) = f.shape.classes.map ((f.hub d).value (N : K) θ e) where
  one := .of_forall fun _ => by simp [domain, HubFamily.value]
  feature i ok := .of_forall fun N => by
    obtain ⟨_, found, rfl⟩ := map_ok.mp ok
    simp only [List.map_map, Function.comp_def, Polynomial.eval_const]
    exact f.feature_sound found _ θ
  scale c h := h.mono fun _ eq => by
    simpa [domain, HubFamily.value, Function.comp_def] using congrArg (List.map (ofRat c * ·)) eq
  add h h' := (h.and h').mono fun _ ⟨eq, eq'⟩ => by
    simp only [domain, List.map_zipWith, Polynomial.eval_add]
    rw [← List.zipWith_map (f := (· + ·)), eq, eq', List.zipWith_map, List.zipWith_self]
    rfl
  agg h ok := h.mono fun _ eq => by
    cases ok
    simp only [List.map_map, Function.comp_def, eval_rowTimes eq, eval_symbolicMatrix (d := d)]
    rfl
  total h ok := h.mono fun _ eq => by
    cases ok
    simp only [List.map_map, Function.comp_def, eval_rowTimes eq, eval_symbolicSize (d := d)]
    rfl
  swap sum h := by simpa only [value_swap _ _ _ sum] using h
  act h ok := by
    obtain ⟨_, _, ok⟩ := bind_ok.mp ok
    exact (h.and (activateAll_sound has ok)).mono fun _ ⟨eq, eq'⟩ => by
      rw [eq', eq, List.map_map]; rfl

/-- On its side the stated polynomial is the value, and is positive exactly on the positive side. -/
theorem Separation.checkSide_sound {c : Separation} {positive stated}
    (features : c.expression.features ≤ d) (judged : c.family.judged ∈ (c.family.hub d).classes)
    (has : Side.Has ⟨c.wall, c.box, positive⟩ (c.family.hub d) θ)
    (ok : c.checkSide positive stated = .ok ()) :
    Eventually fun N =>
      (c.family.hub d).value (N : K) θ c.expression.meaning c.family.judged =
        stated.eval (N : K) θ ∧
      (0 < stated.eval (N : K) θ ↔ positive) := by
  simp only [checkSide, bind_ok, ensure_ok, exists_unit, beq_iff_eq] at ok
  obtain ⟨x, runs, value, verdict⟩ := ok
  refine .and (((Side.domain_sound has).run features runs).mono fun _ eq =>
    value ▸ (getD_idxOf eq judged []).symm) ?_
  split at verdict <;> simp only [bind_ok, pure_ok, ensure_ok, beq_iff_eq] at verdict
  · obtain ⟨_, rfl, rfl⟩ := verdict
    exact .of_forall fun _ => by simp [List.isEmpty_iff.mp ‹_›, Std.lt_irrefl]
  · obtain ⟨s, sign, rfl⟩ := verdict
    exact (Side.sign_sound has.inBox has.sign sign).eventually.mono fun _ => by
      cases s <;> simp [HasSign]; exact Std.not_gt_of_lt

theorem inTheta_between {F : HubFamily d} {low high : Point K} (h : InBox low high θ)
    (hLow : F.InTheta low) (hHigh : F.InTheta high) : F.InTheta θ := by
  unfold InBox at h
  unfold HubFamily.InTheta Point.InTheta at *
  split <;> rename_i trees <;> simp only [trees, if_true, if_false] at hLow hHigh <;> grind

theorem Box.has_corner {box : Box} {corner : Point Rat} (mem : corner ∈ box.corners)
    (interior : box.low.u₁ < box.high.u₁ ∧ box.low.u₂ < box.high.u₂ ∧ box.low.α < box.high.α) :
    box.Has (ofPoint corner : Point K) := by
  simp only [corners, List.mem_flatMap, List.mem_map, List.mem_cons, List.not_mem_nil] at mem
  obtain ⟨_, _, _, _, _, _, rfl⟩ := mem
  simp only [Has, InBox, ofPoint, ofRat_le]
  grind

theorem separation_holds {c : Separation} (ok : checkSeparation c = .ok ()) : c.Holds K := by
  intro d features
  simp only [checkSeparation, bind_ok, ensure_ok, exists_unit, within_ok, Bool.and_eq_true,
    decide_eq_true_eq, List.any_eq_true, and_assoc] at ok
  obtain ⟨family, low, high, h₁, h₂, hα, _, steep₁, steep₂, ⟨minus, corner, neg⟩,
    ⟨plus, corner', pos⟩,
    positive, negative⟩ := ok
  have ⟨hubSide, judged⟩ := Family.judged_ok (d := d) family
  have inTheta {θ : Point K} (inBox : c.box.Has θ) : (c.family.hub d).InTheta θ :=
    inTheta_between inBox (Family.inTheta_sound low) (Family.inTheta_sound high)
  have side {θ : Point K} {s stated} (inBox : c.box.Has θ) (sign : HasSign s (c.wall.at θ)) :=
    c.checkSide_sound (stated := stated) features judged ⟨inTheta inBox, inBox, sign⟩
  have verdict {θ : Point K} {s stated} (inBox : c.box.Has θ) (sign : HasSign s (c.wall.at θ))
      (ok : c.checkSide s stated = .ok ()) {P : K → Prop} (imp : ∀ y : K, (0 < y ↔ s) → P y) :
      (c.family.hub d).Eventually c.expression.meaning c.family.judged θ P :=
    (side inBox sign ok).mono fun N ⟨value, sign⟩ adm => by
      obtain ⟨G, v, inClass⟩ := Family.exists_node family (inTheta inBox) adm
      exact ⟨G, v, inClass, imp _ (by simpa only [G.value_eq, inClass, value] using sign)⟩
  have criterion : Beyond.Criterion (c.expression.meaning : Expr K d) (c.family.hub d)
      c.family.judged c.wall.at (ofPoint c.low) (ofPoint c.high) := {
    onHubSide := hubSide
    polynomial := Polynomial.poly_of_over fun _ _ => by simp [Polynomial.Over]
    interior := ⟨ofRat_lt.mpr h₁, ofRat_lt.mpr h₂, ofRat_lt.mpr hα⟩
    crossing :=
      ⟨⟨_, Box.has_corner corner ⟨h₁, h₂, hα⟩, by
        rwa [Polynomial.at, ← Polynomial.ofRat_valueAt, ofRat_neg_iff]⟩,
      _, Box.has_corner corner' ⟨h₁, h₂, hα⟩, by
        rwa [Polynomial.at, ← Polynomial.ofRat_valueAt, ofRat_pos_iff]⟩
    steep₁ := Box.steep steep₁
    steep₂ := Box.steep_exchanged steep₂
    accepts := fun _ inBox _ sign => verdict (s := true) inBox sign positive (by simp)
    rejects := fun _ inBox _ sign =>
      verdict (s := false) inBox sign negative (by simp [Std.not_lt]) }
  refine ⟨Beyond.separation_criterion d _ ⟨_, _, _, _, _, criterion⟩, criterion, ?_⟩
  rintro θ inBox _ (⟨sign, rfl⟩ | ⟨sign, rfl⟩)
  case' inl => refine (side (s := true) inBox sign positive).mono ?_
  case' inr => refine (side (s := false) inBox sign negative).mono ?_
  all_goals exact fun N ⟨value, _⟩ G v inClass => by simp only [G.value_eq, inClass, value]

end Checker
