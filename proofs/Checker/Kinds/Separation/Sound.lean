import Beyond.Main
import Checker.Kinds.Family.Sound
import Checker.Kinds.Separation.Check
import Checker.Kinds.Separation.SoundRough
import Checker.Kinds.Separation.SoundSigns
import Checker.Kinds.Separation.SoundWall

/-! # An accepted separation certificate meets the criterion -/

namespace Checker

open Paper Lean.Grind
open Beyond (InBox IsNatural Periodically)

variable {K : Type} [ArchimedeanField K] {d : Nat} {θ : Point K} {f : StatedFamily} {S : Side}
  {reduce : Polynomial → Polynomial}

/-- θ lies in the box and on the side, and in the paper's Θ if that is the family's. -/
structure Side.Has (S : Side) (f : StatedFamily) (θ : Point K) : Prop where
  inTheta : f.narrow → θ.InTheta
  inBox : S.box.Has θ
  sign : HasSign S.positive (S.g.at θ)

theorem Side.rises_sound {q rises} (has : S.Has f θ)
    (ok : S.rises f.narrow q = .ok rises) : HasSign rises (q.leading.at θ) := by
  have plain {p : Polynomial} (h : (f.narrow && p.plainlyPositive) = true) :
      0 < p.eval 1 θ := by
    rw [Bool.and_eq_true] at h
    exact p.pos_of_plain (has.inTheta h.1) h.2
  unfold Side.rises at ok
  split at ok
  · cases ok; exact plain ‹_›
  split at ok
  · cases ok
    have neg := plain ‹_›
    exact OrderedAdd.neg_pos_iff.mp (Polynomial.eval_neg (K := K) ▸ neg)
  · exact Side.sign_sound has.inBox has.sign ok

theorem Side.activate_sound {σ : Activation} {x y : Rough} {g : Nat → K} (has : S.Has f θ)
    (affine : σ.first.length ≤ 2 ∧ σ.last.length ≤ 2) (near : x.Near θ g)
    (ok : S.activate f.narrow σ x = .ok y) : y.Near θ fun N => σ.eval (g N) := by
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

theorem Side.domain_sound (has : S.Has f θ) (trims : Bool)
    (same : ∀ p N, (reduce p).eval N θ = p.eval N θ) :
    (S.domain f reduce trims).Sound fun x (e : Expr K d) =>
      Related (fun entry X => entry.Near θ fun N => (f.meaning d).value (N : K) θ e X)
        x f.numbers where
  one := .of_forall fun _ => Rough.near_exact.mpr (.of_forall (by simp [Beyond.Family.value]))
  feature i ok := by
    obtain ⟨values, found, rfl⟩ := map_ok.mp ok
    have same : values.map ofRat = f.numbers.map ((f.meaning d).value (0 : K) θ (.feature i)) :=
      f.feature_sound found 0 θ
    refine (Related.of_map_eq same).map fun _ _ _ eq => Rough.near_exact.mpr ?_
    exact .of_forall fun _ => by rw [Polynomial.eval_const, eq]; rfl
  scale c h := h.map fun _ _ _ => .scale c
  add h h' := h.zipWith h' fun _ _ _ first second => (first.add second).trim trims
  agg h ok := by
    cases ok
    rw [List.map_map]
    refine .of_forall fun X => .trim _ ?_
    have := Rough.Near.sum (fun Y => reduce (f.matrix X Y)) h
    simp only [same] at this
    exact this
  total h ok := by
    cases ok
    refine .of_forall fun X => .trim _ ?_
    have := Rough.Near.sum (fun Y => reduce (f.get Y).size) h
    simp only [same] at this
    exact this
  swap sum h := by simpa only [value_swap _ _ _ sum] using h
  act h ok := by
    simp only [domain, bind_ok, exists_unit, ensure_ok, Bool.and_eq_true, decide_eq_true_eq] at ok
    rw [← List.map_id f.numbers]
    exact h.mapEach ok.2 fun near => activate_sound has ok.1 near

theorem Side.value_sound {e : Expression} {trims p} (has : S.Has f θ)
    (same : ∀ p N, (reduce p).eval N θ = p.eval N θ)
    (features : e.features ≤ d) (judged : f.judged ∈ f.numbers)
    (ok : S.value f reduce e trims = .ok p) :
    Eventually fun N => (f.meaning d).value (N : K) θ e.meaning f.judged = p.eval (N : K) θ := by
  simp only [value, bind_ok, exists_unit, ensure_ok, pure_ok, beq_iff_eq] at ok
  obtain ⟨x, runs, exact, rfl⟩ := ok
  have near := ((Side.domain_sound has trims same).run features runs).get
    (StatedFamily.numbers_get judged) ⟨[], 1⟩
  rw [Rough.Near, exact] at near
  exact Rough.near_exact.mp near

theorem Side.whole_sign {box : Box} : HasSign (Side.whole box).positive ((Side.whole box).g.at θ) := by
  simpa [HasSign, whole, Polynomial.at] using OrderedRing.zero_lt_one

theorem Box.checkCount_sound {box : Box} {p} (inBox : box.Has θ) (rational : θ.Rational)
    (ok : box.checkCount p = .ok ()) : Periodically fun N => IsNatural (p.eval (N : K) θ) := by
  cases p with
  | nil => exact .of_eventually (.of_forall fun _ => ⟨0, Semiring.natCast_zero.symm⟩)
  | cons =>
    have ok := when_ok.mp ok rfl
    simp only [bind_ok, ensure_ok, exists_unit] at ok
    obtain ⟨whole, _, sign, rfl⟩ := ok
    exact ((Polynomial.periodically_integer rational whole).and
      (.of_eventually (Side.sign_sound inBox Side.whole_sign sign).eventually)).mono
      fun _ ⟨integer, pos⟩ => integer.exists_nat (Std.le_of_lt pos)

/-- At θ and for large N, this is the value on the judged class, and it has this verdict. -/
def Separation.Gives (c : Separation) (d : Nat) (θ : Point K) (stated : Polynomial)
    (accepts : Bool) : Prop :=
  Eventually fun N =>
    (c.family.meaning d).value (N : K) θ c.expression.meaning c.family.judged =
      stated.eval (N : K) θ ∧ (0 < stated.eval (N : K) θ ↔ accepts)

theorem Separation.verdict_sound {c : Separation} {accepts stated}
    (features : c.expression.features ≤ d) (judged : c.family.judged ∈ c.family.numbers)
    (has : S.Has c.family θ) (same : ∀ p N, (reduce p).eval N θ = p.eval N θ)
    (ok : c.verdict S reduce stated = .ok accepts) : c.Gives d θ stated accepts := by
  simp only [verdict, bind_ok, ensure_ok, exists_unit, beq_iff_eq] at ok
  obtain ⟨_, runs, rfl, verdict⟩ := ok
  unfold Except.tryCatch at runs
  refine .and ?_ ?_
  · split at runs
    · exact Side.value_sound has same features judged (Eq.trans ‹_› runs)
    · exact Side.value_sound has same features judged runs
  split at verdict
  · cases verdict
    exact .of_forall fun _ => by simp [List.isEmpty_iff.mp ‹_›, Std.lt_irrefl]
  · exact (Side.sign_sound has.inBox has.sign verdict).eventually.mono fun _ => by
      cases accepts <;> simp [HasSign]; exact Std.not_gt_of_lt

theorem inTheta_between {low high : Point Rat} (h : Box.Has ⟨low, high⟩ θ) (hLow : f.inTheta low)
    (hHigh : f.inTheta high) (narrow : f.narrow) : θ.InTheta := by
  simp only [StatedFamily.inTheta, narrow, cond_true] at hLow hHigh
  have hLow := inTheta_sound (K := K) hLow
  have hHigh := inTheta_sound (K := K) hHigh
  simp only [Box.Has, InBox, Point.InTheta] at *
  grind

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
    decide_eq_true_eq, List.any_eq_true, and_assoc, each_ok] at ok
  obtain ⟨family, low, high, h₁, h₂, hα, counts, free, steep₁, steep₂, ⟨minus, corner, neg⟩,
    ⟨plus, corner', pos⟩, accepts, positive, _, _, other, flips⟩ := ok
  cases eq_of_beq flips
  have judged := StatedFamily.judged_ok family
  have first {θ : Point K} (inBox : c.box.Has θ) (sign : 0 < c.wall.at θ) :=
    c.verdict_sound (S := ⟨c.wall, c.box, true⟩) features judged.1
      ⟨inTheta_between inBox low high, inBox, sign⟩ (fun _ _ => rfl) positive
  have second {θ : Point K} (inBox : c.box.Has θ)
      (place : if c.solved.isSome then c.wall.at θ = 0 else c.wall.at θ < 0) :
      c.Gives d θ c.other (!accepts) := by
    have inTheta := inTheta_between inBox low high
    cases found : c.solved <;>
      simp only [Separation.otherVerdict, found, within_ok, bind_ok, exists_unit] at other place
    · exact c.verdict_sound (S := ⟨c.wall, c.box, false⟩) features judged.1 ⟨inTheta, inBox, place⟩
        (fun _ _ => rfl) other
    · exact c.verdict_sound features judged.1 ⟨inTheta, inBox, Side.whole_sign⟩
        (Solved.eval_substitute free place) other.2.2
  have judges {P : Point K → Prop} {stated b}
      (gives : ∀ {θ}, c.box.Has θ → P θ → c.Gives d θ stated b) :
      (c.family.meaning d).Judges c.expression.meaning c.family.judged
        (fun θ => c.box.Has θ ∧ P θ) b := by
    intro θ ⟨inBox, place⟩ rational
    have natural := Periodically.forall_mem fun p mem =>
      Box.checkCount_sound inBox rational (counts p mem)
    refine (natural.and (.of_eventually (gives inBox place))).mono fun N ⟨natural, value, sign⟩ => ?_
    obtain ⟨G, v, inClass⟩ := StatedFamily.exists_node (d := d) family natural
    exact ⟨G, v, inClass, by simpa only [G.value_eq, inClass, value] using sign⟩
  have criterion : Beyond.Criterion (c.expression.meaning : Expr K d) (c.family.meaning d)
      c.family.judged c.wall.at (ofPoint c.low) (ofPoint c.high) c.family.total := {
    keepsLocal := StatedFamily.keepsLocal family
    onHubSide := judged
    polynomial := Polynomial.poly_of_over fun _ _ => by simp [Polynomial.Over]
    interior := ⟨ofRat_lt.mpr h₁, ofRat_lt.mpr h₂, ofRat_lt.mpr hα⟩
    crossing :=
      ⟨⟨_, Box.has_corner corner ⟨h₁, h₂, hα⟩, by
        rwa [Polynomial.at, ← Polynomial.ofRat_valueAt, ofRat_neg_iff]⟩,
      _, Box.has_corner corner' ⟨h₁, h₂, hα⟩, by
        rwa [Polynomial.at, ← Polynomial.ofRat_valueAt, ofRat_pos_iff]⟩
    steep₁ := Box.steep steep₁
    steep₂ := Box.steep_exchanged steep₂
    differ := by
      refine ⟨accepts, judges first, ?_⟩
      cases found : c.solved <;>
        simp only [Separation.otherVerdict, found, within_ok, bind_ok, exists_unit, ensure_ok]
          at other second
      · exact .inl (judges second)
      · exact .inr ⟨Solved.solvable free other.1, judges second⟩ }
  refine ⟨Beyond.separation_criterion d _ _ ⟨_, _, _, _, _, criterion⟩, criterion, ?_⟩
  rintro θ inBox _ (⟨sign, rfl⟩ | ⟨sign, rfl⟩)
  case' inl => refine Eventually.mono (first inBox sign) ?_
  case' inr => refine Eventually.mono (second inBox sign) ?_
  all_goals exact fun N ⟨value, _⟩ G v inClass => by simp only [G.value_eq, inClass, value]

end Checker
