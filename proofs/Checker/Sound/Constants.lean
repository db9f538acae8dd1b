import Checker.Constants
import Checker.Sound.Steps

/-! # The shorter way through a layer on constants proves what the general one does -/

namespace Checker

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {N : K} {θ : Point K} {cell cells : Nat} {X : Class}
    {x : PerClass Units} {es : List (Expr K 1)}

theorem spelled_eq {α : Type} (y : Units) (next : Units → α) : spelled y next = next y := by
  cases y <;> rfl

theorem Tables.joinFully_eq (tables : Tables) : tables.joinFully = tables.join := by
  funext inputs cell
  simp only [joinFully, List.reverse_reverse, PerClass.of, PerClass.get, Bool.cond_self]

theorem Matrix.eval_times (M : Matrix) (i : Nat) (y : Units) :
    ((M.getD i {}).coded.times y).eval N θ = inner ((M.row i).map ofRat) (y.map (·.eval N θ)) := by
  rw [CodedRow.times, spelled_eq, Row.coded_apply, Row.eval_apply, row]

theorem Matrix.times_constant (M : Matrix) (i : Nat) {y : Units}
    (constant : ∀ p ∈ y, p.constant?.isSome) (N : K) :
    ((M.getD i {}).coded.times y).eval N θ = ((M.getD i {}).coded.times y).eval 0 θ := by
  simp only [eval_times]
  refine congrArg _ (List.map_congr_left fun p mem => ?_)
  obtain ⟨_, found⟩ := Option.isSome_iff_exists.mp (constant p mem)
  rw [Polynomial.eval_constant found, Polynomial.eval_constant found]

theorem eval_argumentOn (gives : ∀ Y ∈ adjacent X, GivesOn N θ (x.get Y) es Y)
    (self neigh : Matrix) (b : Rat) (i : Nat) :
    (argumentOn x X b (self.getD i {}).coded (neigh.getD i {}).coded).eval N θ =
      (dot (self.row i) es).classValue N θ X + ofRat b +
        (dot (neigh.row i) (es.map .agg)).classValue N θ X := by
  have near := aggregate_gives (N := N) (θ := θ) (X := X) (es := [dot (neigh.row i) es])
    (v := .of fun Y => [(neigh.getD i {}).coded.times (x.get Y)]) (P := .symbolic)
    (Parameters.of_match Polynomial.eval_N Polynomial.eval_u₁ Polynomial.eval_u₂ Polynomial.eval_α)
    fun Y mem => by
      simp only [GivesOn, Gives, PerClass.get_of, List.map, Matrix.eval_times,
        classValue_dot (gives Y mem)]
  rw [argumentOn, Polynomial.eval_add, Polynomial.eval_add, Polynomial.eval_const,
    Matrix.eval_times, classValue_dot (gives X (by cases X <;> decide)), classValue_dot_agg,
    List.headD_eq_getD, ← near.getD (unit := 0) rfl]

theorem risesAtEnds_sound {a₁ a₀ c b₁ b₀ d : Nat} {p q u : K} (rises : risesAtEnds a₁ a₀ c b₁ b₀ d)
    (hc : c ≠ 0) (hd : d ≠ 0) (hp : p * c = a₁ - a₀) (hq : q * d = b₁ - b₀)
    (inside : 1 / 4 < u ∧ u < 1 / 3) : 0 < (1 + u) * p + (1 - u) * q := by
  have atEnd {j k : Nat} (h : j * d * a₀ + k * c * b₀ < j * d * a₁ + k * c * b₁) :
      0 < j * p + k * q := by
    have h := OrderedRing.natCast_lt_natCast_of_lt (R := K) _ _ h
    simp only [Semiring.natCast_add, Semiring.natCast_mul] at h
    have pos : (0 : K) < c * d := mul_pos (cast_pos (by omega)) (cast_pos (by omega))
    refine Std.not_le.mp fun nonpos => ?_
    have := OrderedRing.mul_le_mul_of_nonneg_left nonpos (Std.le_of_lt pos)
    have : c * d * (j * p + k * q) = (j * d * (a₁ - a₀) + k * c * (b₁ - b₀) : K) := by
      rw [← hp, ← hq]; clear hp hq h this; grobner
    clear hp hq rises inside
    grind
  simp only [risesAtEnds, Bool.and_eq_true, Nat.ble_eq] at rises
  have low := mul_pos (atEnd rises.1) (show 0 < 1 / 3 - u by clear atEnd rises hp hq; grind)
  have high := mul_pos (atEnd rises.2) (show 0 < u - 1 / 4 by clear atEnd rises hp hq low; grind)
  clear atEnd rises hp hq inside
  grind

theorem Activation.isTail_sound {σ : Activation} {stated} {p q : Rat} {u c : K} {f : K → K}
    (saturates : σ.saturates) (ok : σ.isTail stated p q) (inside : 1 / 4 < u ∧ u < 1 / 3)
    (eq : ∀ N, f N = N * ((1 + u) * ofRat p + (1 - u) * ofRat q) + c) :
    Eventually fun N => σ.eval (f N) = stated.eval (N : K) θ := by
  have parts (r : Rat) : (ofRat r * r.den : K) = r.num.toNat - (-r.num).toNat := by
    rw [ofRat_mul_den, ← Ring.intCast_natCast r.num.toNat, ← Ring.intCast_natCast (-r.num).toNat,
      ← Ring.intCast_sub]
    exact congrArg _ (by omega)
  simp only [Activation.saturates, Bool.and_eq_true, decide_eq_true_eq] at saturates
  obtain ⟨A, high⟩ := σ.exists_high (K := K)
  obtain ⟨B, low⟩ := σ.exists_low (K := K)
  rw [isTail, Bool.cond_eq_ite] at ok
  split at ok
  · have pos := risesAtEnds_sound ‹_› p.den_nz q.den_nz (parts p) (parts q) inside
    refine (eventually_lt_mul (A - c) pos).mono fun N above => ?_
    rw [eq_of_beq ok, eval_compose, high _ (by rw [eq]; clear parts high low eq; grind)]
    exact piece_constant saturates.2 ..
  · have ⟨falls, same⟩ := Bool.and_eq_true_iff.mp ok
    have negated (r : Rat) : (-ofRat r * r.den : K) = (-r.num).toNat - r.num.toNat := by
      rw [Ring.neg_mul, parts, AddCommGroup.neg_sub]
    have pos := risesAtEnds_sound falls p.den_nz q.den_nz (negated p) (negated q) inside
    refine (eventually_lt_mul (c - B) pos).mono fun N above => ?_
    rw [eq_of_beq same, eval_compose, low _ (by rw [eq]; clear parts negated high low eq; grind)]
    exact piece_constant saturates.1 ..

theorem argumentOn_track (track : X ≠ .O) (inTheta : θ.InTheta)
    (constant : ∀ Y, ∀ p ∈ x.get Y, p.constant?.isSome) (self neigh : Matrix) (b : Rat) (i : Nat) :
    let near (Y) : K := ((neigh.getD i {}).coded.times (x.get Y)).eval 0 θ
    ∃ u c : K, (1 / 4 < u ∧ u < 1 / 3) ∧ ∀ N,
      (argumentOn x X b (self.getD i {}).coded (neigh.getD i {}).coded).eval N θ =
        N * ((1 + u) * near X + (1 - u) * near (partner X)) + c := by
  intro near
  have own (N : K) := self.times_constant (θ := θ) i (constant X) N
  have fixed (Y) (N : K) : _ = near Y := neigh.times_constant i (constant Y) N
  generalize ((self.getD i {}).coded.times (x.get X)).eval 0 θ = s at own
  clear_value near
  cases X
  case O => exact absurd rfl track
  case' W₁p | W₁m => refine ⟨θ.u₁, s + ofRat b + near .O, inTheta.1, fun N => ?_⟩
  case' W₂p | W₂m => refine ⟨θ.u₂, s + ofRat b + near .O, inTheta.2.1, fun N => ?_⟩
  all_goals
    simp only [argumentOn, aggregate, Checker.track, PerClass.of, Units.add, Units.sub, Units.mul,
      Units.pairwise, List.map, List.headD, Parameters.symbolic, Parameters.of, partner, own, fixed,
      Polynomial.eval_add, Polynomial.eval_sub, Polynomial.eval_mul, Polynomial.eval_const,
      Polynomial.eval_N, Polynomial.eval_u₁, Polynomial.eval_u₂]
    clear own fixed constant
    grobner

variable {tables : Tables} {cited : List Nat} {self neigh : Matrix} {bias : List Rat}

theorem passesOn_sound {own : Table} {check saturates activation a} (σ : K → K)
    (ok : (CodedLayer.of self neigh #[] bias).passesOn cited tables own cells check activation X)
    (mem : cells.testBit cell) (inTheta : θ.InTheta) (constant : tables.areConstant cited)
    (inputs : Describes (tables.join cited cell).get es θ) (sound : Passes θ cell saturates σ check)
    (tails : ∀ τ ∈ activation, X ≠ .O ∧ τ.saturates ∧ τ.eval = σ) :
    Eventually fun N => GivesOn (N : K) θ (own.on cell)
      (((Step.layer cited self neigh #[] bias a).arguments es).map (.act σ)) X := by
  obtain ⟨group, isGroup, mem, same⟩ :=
    exists_group (own :: (adjacent X).flatMap fun Y => cited.map (tables.get · Y)) mem
  simp only [List.forall_mem_cons, List.forall_mem_map, List.forall_mem_flatMap] at same
  have ok := List.all_eq_true.mp ok group isGroup
  simp only [spelled_eq, Tables.joinFully_eq, same.1, CodedLayer.of, List.zip_map_left,
    Bool.and_eq_true, List.all_eq_true, List.forall_mem_map, List.length_map, beq_iff_eq,
    Bool.or_eq_true, Prod.map, id] at ok
  have activated := eventually_map_eq (g := fun N q => q.eval (N : K) θ)
    (f := fun N (unit : Rat × Nat) => σ <| (argumentOn (tables.join cited (someCell group)) X unit.1
      (self.getD unit.2 {}).coded (neigh.getD unit.2 {}).coded).eval (N : K) θ) ok.1 fun pair h => by
    obtain plain | checked := ok.2 pair h
    case inr => exact sound group _ _ _ mem (ok_of_isOk checked).choose_spec (.inl rfl)
    obtain ⟨τ, present, plain⟩ := (Option.any_eq_true ..).mp plain
    obtain ⟨track, saturates, rfl⟩ := tails τ present
    obtain ⟨u, c, inside, eq⟩ := argumentOn_track track inTheta
      (Tables.join_constant constant (someCell group)) self neigh pair.1.1 pair.1.2
    generalize hp : Polynomial.constant? (CodedRow.times _ (PerClass.get _ X)) = p,
      hq : Polynomial.constant? (CodedRow.times _ (PerClass.get _ (partner X))) = q at plain
    match p, q, plain with
    | some p, some q, plain =>
      simp only [Polynomial.eval_constant hp, Polynomial.eval_constant hq] at eq
      exact τ.isTail_sound saturates plain inside eq
  refine (activated.and (.forall_class inputs)).mono fun N ⟨activated, inputs⟩ => ?_
  refine activated.symm.trans ?_
  simp only [Step.arguments, List.map_map]
  refine List.map_congr_left fun unit _ => congrArg σ ?_
  rw [eval_argumentOn (es := es) fun Y near => by
    have := inputs Y
    simp only [Tables.join, joinUnits_eq, PerClass.get_of, List.flatMap_def] at this ⊢
    rwa [List.map_congr_left (same.2 Y near)]]
  have none : Matrix.row #[] unit.2 = [] := rfl
  simp only [Expr.classValue, none, dot]
  clear activated inputs ok same sound tails
  grobner

theorem passesOnConstants_sound {S : Signs} {step : Step} {own adds σ}
    (ok : passesOnConstants S adds tables own cells σ step)
    (sound : S.Sound cell θ) (mem : cells.testBit cell)
    (inputs : Describes (tables.join step.inputs cell).get es θ) :
    Describes (fun X => (own.get X).on cell)
      (match σ with
        | none => step.arguments es
        | some σ => (step.arguments es).map (.act σ.eval)) θ := by
  cases step <;> try cases ok
  rename_i cited self neigh all bias a
  simp only [passesOnConstants, Bool.and_eq_true, Array.isEmpty_iff] at ok
  obtain ⟨⟨⟨rfl, _⟩, constant⟩, ok⟩ := ok
  intro X
  cases σ with
  | none =>
    have ok := List.all_eq_true.mp (Bool.and_eq_true_iff.mp ok).2 X mem_classes
    exact (passesOn_sound (a := a) id ok mem sound.inTheta constant inputs checkEqual_passes
      nofun).mono fun _ gives => gives.trans List.map_map
  | some σ =>
    simp only [Bool.and_eq_true, Bool.or_eq_true, List.all_eq_true] at ok
    obtain ⟨⟨saturates, onO⟩, onTracks⟩ := ok
    have passes := checkActivation_passes (σ := σ) (added := S.added adds) sound
    by_cases isO : X = .O
    · subst isO
      obtain settles | ok := onO
      · exact settlesO_sound (activation := some σ) (by simp [Step.shortcut, saturates]) settles mem
          inputs passes
      · exact passesOn_sound _ ok mem sound.inTheta constant inputs passes nofun
    · exact passesOn_sound _ (onTracks X (by cases X <;> simp at isO ⊢)) mem sound.inTheta constant
        inputs passes fun _ same => Option.some.inj same ▸ ⟨isO, saturates, rfl⟩

end Checker
