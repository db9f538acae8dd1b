import Beyond.Main
import Checker.Kinds.Architecture.Check
import Checker.Kinds.Separation.Sound
import Checker.Sound.Derive

/-! # Each unit of an accepted architecture is `Screened`, with the kind that its step states -/

namespace Checker

open Paper Beyond

variable {K : Type} [ArchimedeanField K] {d k : Nat} {p : Precision} {f x : Query K d} {σ : K → K}
  {r : Bool}

def HasKind (r : Bool) (p : Precision) (f : Query K d) : Nat → Prop
  | 0 => Screened r p .bounded f
  | 1 => Screened r p .linear f
  | 2 => Screened r p .piecewise f
  | 3 => Screened r p .final f
  | _ + 4 => True

namespace HasKind

theorem succ : ∀ {k}, HasKind r p f k → HasKind r p f (k + 1)
  | 0, h => Screened.linear h
  | 1, h => Screened.piecewise h
  | 2, h => Screened.final h
  | _ + 3, _ => trivial

theorem mono {l : Nat} (h : HasKind r p f k) (le : k ≤ l) : HasKind r p f l := by
  induction le with
  | refl => exact h
  | step _ ih => exact ih.succ

theorem relax : ∀ {k}, HasKind r .exact f k → HasKind r .margin f k
  | 0, h | 1, h | 2, h | 3, h => Screened.relax h
  | _ + 4, _ => trivial

theorem affine {X : Query K d → Prop} (units : ∀ x, X x → HasKind r p x k) (h : Affine X f) :
    HasKind r p f k := by
  induction h with
  | const c => exact mono (k := 0) (Screened.const c) (Nat.zero_le k)
  | unit h => exact units _ h
  | scale a _ ih =>
    match k, ih with
    | 0, h | 1, h | 2, h | 3, h => exact Screened.scale a h
    | _ + 4, _ => trivial
  | add _ _ ih ih' =>
    match k, ih, ih' with
    | 0, h, h' | 1, h, h' | 2, h, h' | 3, h, h' => exact Screened.add h h'
    | _ + 4, _, _ => trivial

theorem several {X : Query K d → Prop} {q : Precision} (allowed : p = .exact ∨ q = .margin)
    (units : ∀ x, X x → HasKind r p x k) (h : OfSeveral q X f) : HasKind r p f (afterFunction 3 k) := by
  obtain ⟨n, g, x, lipschitz, mem, rfl⟩ := h
  have allowed : p = .exact ∨ Lipschitz g := by grind
  have units i := units _ (mem i)
  match k, units with
  | 0, h => exact Screened.apply g (.inl rfl) allowed h
  | 1, h | 2, h | 3, h =>
    exact Screened.apply g (.inr rfl) allowed fun i => (h i).mono (l := 3) (by omega)
  | _ + 4, _ => simp [afterFunction, HasKind]

end HasKind

/-- What the first argument of `afterFunction` says of σ. -/
def HasTails (σ : K → K) (p : Precision) : Nat → Prop
  | 0 => Saturating σ p
  | 1 => ∃ a, Saturating (fun x => σ x - a * x) p
  | 2 => PolynomialTails σ p
  | _ + 3 => True

theorem HasKind.function {t : Nat} (allowed : p = .exact ∨ Lipschitz fun x : Unit → K => σ (x ()))
    (tails : HasTails σ p t) (h : HasKind r p x k) :
    HasKind r p (fun G γ v => σ (x G γ v)) (afterFunction t k) := by
  have apply {kind} (may : kind = .bounded ∨ kind = .final) (h : Screened r p kind x) :
      Screened r p kind fun G γ v => σ (x G γ v) :=
    .apply (n := 1) (x := fun _ => x) (fun y => σ (y 0)) may
      (allowed.imp_right (·.imp fun _ bound y z δ pos near =>
        bound (fun _ => y 0) (fun _ => z 0) δ pos fun _ => near 0)) fun _ => h
  match k, h with
  | 0, h => exact apply (.inl rfl) h
  | 3, h => exact apply (.inr rfl) h
  | _ + 4, _ => simp [afterFunction, HasKind]
  | 1, h | 2, h =>
    have piecewise : Screened r p .piecewise x := h.mono (l := 2) (by omega)
    match t, tails with
    | 0, tails => exact Screened.saturate tails piecewise
    | 1, ⟨a, tails⟩ =>
      have split (y : K) : a * y + (σ y - a * y) = σ y := by grind
      have rest := (piecewise.saturate tails).linear
      first
        | have := Screened.add (Screened.scale a h) rest; simp only [split] at this; exact this
        | have := (piecewise.scale a).add rest.piecewise; simp only [split] at this; exact this
    | 2, ⟨_, _, low, high, left, right⟩ => exact Screened.bend low high left right piecewise
    | t + 3, _ =>
      exact HasKind.mono (k := 3) (apply (.inr rfl) piecewise.final) (by simp [afterFunction])

/-! ## A listed activation has the tails that the checker finds -/

theorem piece_short {c : List Rat} (short : c.length ≤ 2) (x : K) :
    piece x c = ofRat (c.getD 1 0) * x + ofRat (c.getD 0 0) := by
  match c, short with
  | [], _ | [_], _ | [_, _], _ => simp [piece, ofRat_zero] <;> grind

theorem piece_poly : ∀ c : List Rat, Poly [id] fun x : K => piece x c
  | [] => .const 0
  | _ :: rest => .add (.const _) (.mul (.var (x := id) (.head _)) (piece_poly rest))

theorem Activation.piecewiseAffine {σ : Activation} (h : σ.isPolygonal) :
    PiecewiseAffine (σ.eval : K → K) := by
  have line {c : List Rat} (short : c.length ≤ 2) : PiecewiseAffine fun x : K => piece x c := by
    simpa only [piece_short short] using .affine _ _
  induction σ with
  | tail c => exact line (by simpa [isPolygonal] using h)
  | cut c b v rest ih =>
    simp only [isPolygonal, Bool.and_eq_true, decide_eq_true_eq, beq_iff_eq] at h
    obtain ⟨⟨⟨short, polygonal⟩, left⟩, right⟩ := h
    have left : piece (ofRat b : K) c = ofRat v := by rw [← left, ofRat_pieceAt]
    have right : rest.eval (ofRat b : K) = ofRat v := by rw [← right, ofRat_valueAt]
    have glued := PiecewiseAffine.glue (ofRat b) (line short) (ih polygonal) (left.trans right.symm)
    refine cast (congrArg _ (funext fun x => ?_)) glued
    simp only [eval]
    grind

theorem Activation.hasTails (σ : Activation) (allowed : p = .exact ∨ σ.isPolygonal) :
    HasTails (σ.eval : K → K) p σ.tailRank := by
  obtain ⟨B, low⟩ := σ.exists_low (K := K)
  obtain ⟨C, high⟩ := σ.exists_high (K := K)
  have tail {g τ : K → K} {s} (relu : FromReLU (σ.eval : K → K) → FromReLU g)
      (h : Tail g τ s .exact) : Tail g τ s p := by
    cases p
    · exact h
    · exact h.margin (relu (piecewiseAffine (allowed.resolve_left nofun)).fromReLU).lipschitz
  unfold tailRank
  split
  · obtain ⟨first, last, slopes⟩ := ‹_ ∧ _›
    have relu (h : FromReLU (σ.eval : K → K)) :
        FromReLU fun x : K => σ.eval x - ofRat (σ.first.getD 1 0) * x :=
      (h.add (FromReLU.id.scale (-ofRat (σ.first.getD 1 0)))).congr (by grind)
    have rest : Saturating (fun x : K => σ.eval x - ofRat (σ.first.getD 1 0) * x) p :=
      ⟨ofRat (σ.first.getD 0 0), ofRat (σ.last.getD 0 0),
        tail relu ⟨-B, fun x _ => by simp only [low x (by grind), piece_short first]; grind⟩,
        tail relu ⟨C, fun x _ => by simp only [high x (by grind), piece_short last, slopes]; grind⟩⟩
    split
    · have zero (x y : K) : y - 0 * x = y := by grind
      simp only [‹σ.first.getD 1 0 = 0›, ofRat_zero, zero] at rest
      exact rest
    · exact ⟨_, rest⟩
  · exact ⟨_, _, piece_poly σ.first, piece_poly σ.last, tail id ⟨-B, fun x _ => low x (by grind)⟩,
      tail id ⟨C, fun x _ => high x (by grind)⟩⟩

/-! ## The steps -/

theorem Operation.Makes.hasKind {X : Query K d → Prop} {op : Operation} (h : op.Makes X f)
    (readout : op.readsAll → r) (units : ∀ x, X x → HasKind r p x k) :
    HasKind r p f (op.least k p) := by
  have one {S : (K → K) → Prop} (t) (h : OfOne S X f)
      (fits : ∀ σ, S σ → (p = .exact ∨ Lipschitz fun x : Unit → K => σ (x ())) ∧ HasTails σ p t) :
      HasKind r p f (afterFunction t k) := by
    obtain ⟨σ, x, mem, unit, rfl⟩ := h
    exact .function (fits σ mem).1 (fits σ mem).2 (units x unit)
  cases op with
  | input =>
    obtain ⟨g, rfl⟩ := h
    have exact : Screened r (K := K) (d := d) .exact .bounded fun _ γ v => g (γ v) :=
      .apply g (.inl rfl) (.inl rfl) .feature
    cases p
    · exact exact
    · exact exact.relax
  | affine => exact units f h
  | neighbours =>
    obtain ⟨x, y, hx, hy, rfl⟩ := h
    simp only [least]
    split
    · have linear {x} (h : X x) : Screened r p .linear x := (units x h).mono (l := 1) ‹_›
      exact (linear hx).add (linear hy).agg
    · trivial
  | sum =>
    obtain ⟨x, y, z, hx, hy, hz, rfl⟩ := h
    simp only [least]
    split
    · have linear {x} (h : X x) : Screened r p .linear x := (units x h).mono (l := 1) ‹_›
      exact ((linear hx).add (linear hy).agg).add ((linear hz).total (readout rfl))
    · trivial
  | mean =>
    obtain ⟨x, hx, rfl⟩ := h
    simp only [least]
    split
    · exact Screened.mean (readout rfl) ((units x hx).mono (l := 1) ‹_›)
    · trivial
  | act σ =>
    cases p
    · exact one _ h fun _ eq => ⟨.inl rfl, eq ▸ σ.hasTails (.inl rfl)⟩
    · simp only [least]
      split
      · exact one _ h fun _ eq =>
          eq ▸ ⟨.inr (σ.piecewiseAffine ‹_›).fromReLU.lipschitz, σ.hasTails (.inr ‹_›)⟩
      · trivial
  | rectifier =>
    cases p
    · exact one 2 h fun _ h => ⟨.inl rfl, h.1⟩
    · exact one 2 h fun _ ⟨⟨_, _, low, high, left, right⟩, bound⟩ =>
        ⟨.inr bound, _, _, low, high, left.margin bound, right.margin bound⟩
  | tails =>
    cases p
    · exact one 2 h fun _ h => ⟨.inl rfl, h⟩
    · trivial
  | saturating =>
    cases p
    · exact one 3 h fun _ _ => ⟨.inl rfl, trivial⟩
    · exact one 0 h fun _ h => ⟨.inr (h.elim fun _ ⟨_, left, _⟩ => left.1), h⟩
  | smoothRectifier =>
    cases p
    · exact one 3 h fun _ _ => ⟨.inl rfl, trivial⟩
    · exact one 2 h fun _ h => ⟨.inr (h.elim fun _ ⟨_, _, _, left, _⟩ => left.1), h⟩
  | lipschitz => cases p <;> exact .several (.inr rfl) units h
  | any =>
    cases p
    · exact .several (.inl rfl) units h
    · trivial

theorem le_greatestKind {steps : List KindedTensor} {args : List Nat} {a : Nat} (mem : a ∈ args) :
    (steps[a]?.map (·.at p)).getD 4 ≤ greatestKind steps.toArray p args := by
  induction mem with
  | head => simp only [greatestKind, List.foldr_cons, List.getElem?_toArray]; omega
  | tail _ _ ih => simp only [greatestKind, List.foldr_cons] at ih ⊢; omega

theorem IsUnit.hasKind {steps : List KindedTensor}
    (ok : ∀ (step : KindedTensor) i, steps[i]? = some step → step.check steps.toArray i = .ok ())
    (readout : ∀ step ∈ steps, step.op.readsAll → r) (i : Nat) :
    ∀ p (f : Query K d), IsUnit (steps.map (·.toTensor)) i f →
      HasKind r p f ((steps[i]?.map (·.at p)).getD 4) := by
  induction i using Nat.strongRecOn with | _ i ih
  intro p f unit
  rw [IsUnit] at unit
  obtain ⟨_, listed, makes⟩ := unit
  obtain ⟨step, found, rfl⟩ := Option.map_eq_some_iff.mp (List.getElem?_map ▸ listed)
  have least p : HasKind r p f (step.op.least (greatestKind steps.toArray p step.args) p) :=
    makes.hasKind (readout step (List.mem_of_getElem? found)) fun _ =>
      .affine fun x ⟨a, mem, earlier, unit⟩ => (ih a earlier p x unit).mono (le_greatestKind mem)
  have ok := ok step i found
  simp only [KindedTensor.check, bind_ok, ensure_ok, exists_unit, Bool.or_eq_true,
    decide_eq_true_eq] at ok
  have exact := (least .exact).mono ok.2.1
  rw [found]
  cases p
  · exact exact
  · exact ok.2.2.elim exact.relax.mono (least .margin).mono

theorem architecture_rulesOut {c : Architecture} (ok : checkArchitecture c = .ok ()) {T : Expr K d}
    (separated : Separated T c.separation.family.total) : c.RulesOut T := by
  simp only [checkArchitecture, bind_ok, each_ok, within_ok, ensure_ok, exists_unit,
    decide_eq_true_eq] at ok
  have screened (f : Query K d) (output : IsOutput c.precision (c.steps.map (·.toTensor)) f) :
      Screened c.separation.family.total c.precision .final f := by
    refine HasKind.several (k := 3) (by cases c.precision <;> simp) (fun _ => .affine ?_) output
    rw [List.length_map]
    exact fun x unit => (unit.hasKind
      (fun step i found => ok.1 (step, i) (List.mem_zipIdx_iff_getElem?.mpr found))
      (fun step mem reads => by simpa [reads] using List.all_eq_true.mp ok.2.2.1 step mem) _ _ _).mono
      (Nat.le_trans (le_greatestKind (.head _)) ok.2.1)
  unfold Architecture.RulesOut
  split <;> rename_i margin <;> rw [Architecture.precision, margin] at screened
  · exact fun f output => no_weights d T f _ separated (screened f output)
  · exact fun f k output => no_margin d T f k _ separated (screened f output)

theorem architecture_separation {c : Architecture} (ok : checkArchitecture c = .ok ()) :
    checkSeparation c.separation = .ok () := by
  simp only [checkArchitecture, bind_ok, within_ok, exists_unit] at ok
  exact ok.2.2.2

theorem architecture_holds {c : Architecture} (ok : checkArchitecture c = .ok ()) : c.Holds K :=
  fun d enough => architecture_rulesOut ok
    ⟨_, _, _, _, _, (separation_holds (architecture_separation ok) d enough).criterion⟩

end Checker
