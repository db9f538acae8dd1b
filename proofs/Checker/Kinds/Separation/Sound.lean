import Beyond.Main
import Checker.Kinds.Hub.Sound
import Checker.Kinds.Separation.Check
import Checker.Kinds.Separation.SoundRough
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

/-- θ lies in Θ, in the box, and on the side. -/
structure Side.Has (S : Side) (F : HubFamily d) (θ : Point K) : Prop where
  inTheta : F.InTheta θ
  inBox : S.box.Has θ
  sign : HasSign S.positive (S.g.at θ)

theorem Side.rises_sound {q rises} (has : S.Has (f.hub d) θ)
    (ok : S.rises (f.shape.treeClasses == 0) q = .ok rises) : HasSign rises (q.leading.at θ) := by
  have plain {p : Polynomial} (h : (f.shape.treeClasses == 0 && p.plainlyPositive) = true) :
      0 < p.eval 1 θ := by
    rw [Bool.and_eq_true, beq_iff_eq] at h
    exact p.pos_of_plain ((if_pos h.1).mp has.inTheta) h.2
  unfold Side.rises at ok
  split at ok
  · cases ok; exact plain ‹_›
  split at ok
  · cases ok
    have neg := plain ‹_›
    exact OrderedAdd.neg_pos_iff.mp (Polynomial.eval_neg (K := K) ▸ neg)
  · exact Side.sign_sound has.inBox has.sign ok

theorem Side.activate_sound {σ : Activation} {x y : Rough} {g : Nat → K} (has : S.Has (f.hub d) θ)
    (affine : σ.first.length ≤ 2 ∧ σ.last.length ≤ 2) (near : x.Near θ g)
    (ok : S.activate (f.shape.treeClasses == 0) σ x = .ok y) : y.Near θ fun N => σ.eval (g N) := by
  unfold activate at ok
  split at ok <;> simp only [bind_ok, pure_ok, ensure_ok, exists_unit] at ok
  · rename_i c found
    obtain ⟨_, value, rfl⟩ := ok
    obtain ⟨known, _⟩ := x
    obtain ⟨rfl, constant⟩ := Option.ite_none_right_eq_some.mp found
    exact Rough.near_exact.mpr <| (Rough.near_exact.mp near).mono fun _ eq => by
      rw [Polynomial.eval_const, Activation.at_ok value, eq, Polynomial.eval_constant constant]
  simp only [Bool.and_eq_true, bne_iff_ne, decide_eq_true_eq] at ok
  obtain ⟨⟨grows, known⟩, rises, sign, rfl⟩ := ok
  have sign := rises_sound has sign
  have lead := near.lead known
  have ends : Eventually fun N => σ.eval (g N) = piece (g N) (bif rises then σ.last else σ.first) := by
    cases rises
    · obtain ⟨B, low⟩ := σ.exists_low (K := K)
      have negative : x.known.leading.eval 1 θ < 0 := sign
      refine (((lead.scale (-1)).diverges ?_).2 grows (-B)).mono fun _ _ => low _ ?_
      all_goals clear low sign; grind
    · obtain ⟨B, high⟩ := σ.exists_high (K := K)
      exact ((lead.diverges sign).2 grows B).mono fun _ => high _
  have short : (bif rises then σ.last else σ.first).length ≤ 2 := by cases rises <;> simp [affine]
  generalize (bif rises then σ.last else σ.first) = tail at ends short
  refine Lead.eventually (f := fun N => ofRat (tail.getD 1 0) * (g N - x.known.eval (N : K) θ)) ?_ <|
    ends.mono fun _ eq => by
      simp only [eq, eval_compose, piece_affine _ short]; clear eq sign; grind
  dsimp only
  split
  · exact (Lead.zero 0).congr
      (fun _ => by simp [List.getElem?_eq_none ‹tail.length ≤ 1›, Semiring.zero_mul]) rfl
  · exact (Lead.scale _ near).congr (fun _ => rfl) (Semiring.mul_zero _)

theorem Side.domain_sound (has : S.Has (f.hub d) θ) (trims : Bool) :
    (S.domain f trims).Sound fun x (e : Expr K d) =>
      Related (fun entry X => entry.Near θ fun N => (f.hub d).value (N : K) θ e X)
        x f.shape.classes where
  one := .of_forall fun _ => Rough.near_exact.mpr (.of_forall (by simp [HubFamily.value]))
  feature i ok := by
    obtain ⟨values, found, rfl⟩ := map_ok.mp ok
    have same : values.map ofRat = f.shape.classes.map ((f.hub d).value (0 : K) θ (.feature i)) :=
      f.feature_sound found 0 θ
    refine (Related.of_map_eq same).map fun _ _ _ eq => Rough.near_exact.mpr ?_
    exact .of_forall fun _ => by rw [Polynomial.eval_const, eq]; rfl
  scale c h := h.map fun _ _ _ => .scale c
  add h h' := h.zipWith h' fun _ _ _ first second => (first.add second).trim trims
  agg h ok := by
    cases ok
    rw [List.map_map]
    refine .of_forall fun X => .trim _ ?_
    have := Rough.Near.sum (symbolicMatrix f.shape X) h
    simp only [eval_symbolicMatrix (d := d)] at this
    exact this
  total h ok := by
    cases ok
    refine .of_forall fun X => .trim _ ?_
    have := Rough.Near.sum (symbolicSize f.shape) h
    simp only [eval_symbolicSize (d := d)] at this
    exact this
  swap sum h := by simpa only [value_swap _ _ _ sum] using h
  act h ok := by
    simp only [domain, bind_ok, exists_unit, ensure_ok, Bool.and_eq_true, decide_eq_true_eq] at ok
    rw [← List.map_id f.shape.classes]
    exact h.mapEach ok.2 fun near => activate_sound has ok.1 near

theorem Side.value_sound {e : Expression} {trims p} (has : S.Has (f.hub d) θ)
    (features : e.features ≤ d) (judged : f.judged ∈ f.shape.classes)
    (ok : S.value f e trims = .ok p) :
    Eventually fun N => (f.hub d).value (N : K) θ e.meaning f.judged = p.eval (N : K) θ := by
  simp only [value, bind_ok, exists_unit, ensure_ok, pure_ok, beq_iff_eq] at ok
  obtain ⟨x, runs, exact, rfl⟩ := ok
  have near := ((Side.domain_sound has trims).run features runs).get
    (i := f.shape.classes.idxOf f.judged) (b := f.judged)
    (by simp [List.idxOf_lt_length_iff, judged]) ⟨[], 1⟩
  rw [Rough.Near, exact] at near
  exact Rough.near_exact.mp near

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
  obtain ⟨_, runs, rfl, verdict⟩ := ok
  unfold Except.tryCatch at runs
  refine .and ?_ ?_
  · split at runs
    · exact Side.value_sound has features judged (Eq.trans ‹_› runs)
    · exact Side.value_sound has features judged runs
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
