import Beyond.Refinement
import Checker.Kinds.Graph.Sound
import Checker.Kinds.Family.Sound
import Checker.Kinds.Witness.Check
import Checker.Sound.Refutation

/-! # An accepted refutation on a stated family or a listed graph holds -/

namespace Checker

open Paper

variable {K : Type} [ArchimedeanField K] {d : Nat} {C : Type} {places : List C}

theorem ofRat_sum (x : List Rat) : (ofRat x.sum : K) = (x.map ofRat).sum := by
  induction x <;> simp [*]

theorem ofRat_activate {σ : Activation} {x y : List Rat} (ok : mapEach σ.at x = .ok y) :
    y.map (ofRat (K := K)) = (x.map ofRat).map σ.eval := by
  induction x generalizing y with
  | nil => cases ok; rfl
  | cons _ _ ih =>
    simp only [mapEach, bind_ok, pure_ok] at ok
    obtain ⟨_, first, _, rest, rfl⟩ := ok
    simp only [List.map_cons, ih rest, Activation.at_ok first]

theorem Domain.numbers_sound {feature agg total} (value : Expr K d → C → K)
    (one : value .one = fun _ => 1)
    (scale : ∀ a e, value (.scale a e) = fun X => a * value e X)
    (add : ∀ e e', value (.add e e') = fun X => value e X + value e' X)
    (act : ∀ σ e, value (.act σ e) = fun X => σ (value e X))
    (swap : ∀ {op : Expr K d → Expr K d}, op = .agg ∨ op = .total →
      ∀ cs (es : List _), value (Checker.dot cs (es.map op)) = value (op (Checker.dot cs es)))
    (features : ∀ {x} (i : Fin d), feature i.val = .ok x →
    x.map ofRat = places.map (value (.feature i)))
    (aggs : ∀ {x e}, x.map ofRat = places.map (value e) →
      (agg x).map ofRat = places.map (value (.agg e)))
    (totals : ∀ {x e}, x.map ofRat = places.map (value e) →
      value (.total e) = fun _ => ofRat (total x)) :
    (numbers places.length feature agg total).Sound fun x e =>
    x.map ofRat = places.map (value e) where
  one := by simp [numbers, one, List.map_const']
  feature := features
  scale c eq := by
    simpa [numbers, scale, Function.comp_def] using congrArg (List.map (ofRat c * ·)) eq
  add eq eq' := by
    simp only [numbers, List.map_zipWith, plus_eq, ofRat_add, add]
    rw [← List.zipWith_map (f := (· + ·)), eq, eq', List.zipWith_map, List.zipWith_self]
  agg eq ok := by cases ok; exact aggs eq
  total eq ok := by cases ok; simp [totals eq, List.map_const']
  swap sum eq := by rwa [swap sum]
  act eq ok := by rw [ofRat_activate ok, eq, List.map_map, act]; rfl

theorem checkVerdicts_sound {a b : Rat} (ok : checkVerdicts a b = .ok ()) : ¬ (0 < a ↔ 0 < b) := by
  simpa [checkVerdicts] using ok

theorem not_booleanEquivalent {e e' : Expr K d} {G γ v} {a b : Rat} (boolean : BooleanFeatures γ)
    (values : e.eval G γ v = ofRat a ∧ e'.eval G γ v = ofRat b) (differ : ¬ (0 < a ↔ 0 < b)) :
    ¬ BooleanEquivalent e e' := fun equivalent =>
  differ (by simpa only [values, ofRat_pos_iff] using equivalent G γ boolean v)

theorem checkValues_sound {D : Domain (List Rat)} {value : Expr K d → C → K} {X place e target a b}
    (sound : D.Sound fun x e => x.map ofRat = places.map (value e))
    (entry : ∀ {x : List Rat} {g : C → K}, x.map ofRat = places.map g →
    ofRat (x.getD place 0) = g X)
    (features : e.features ≤ d ∧ target.features ≤ d)
    (ok : checkValues D place e target a b = .ok ()) :
    value e.meaning X = ofRat a ∧ value target.meaning X = ofRat b := by
  simp only [checkValues, bind_ok, within_ok, ensure_ok, exists_unit, beq_iff_eq] at ok
  obtain ⟨⟨_, first, rfl⟩, _, second, rfl⟩ := ok
  exact ⟨(entry (sound.run features.1 first)).symm, (entry (sound.run features.2 second)).symm⟩

/-! ## On a stated family -/

theorem ofRat_innerProduct {x : List Rat} {g : C → K} (eq : x.map ofRat = places.map g)
    (w : C → Rat) :
    ofRat (innerProduct (places.map w) x) = (places.map fun Y => ofRat (w Y) * g Y).sum := by
  simp only [innerProduct, ofRat_sum, List.map_zipWith, times_eq, ofRat_mul]
  rw [← List.zipWith_map (f := (· * ·)), eq, List.map_map, List.zipWith_map, List.zipWith_self]
  rfl

theorem Polynomial.ofRat_valueFor (N : Rat) (θ : Point Rat) (p : Polynomial) :
    (ofRat (p.valueFor N θ) : K) = p.eval (ofRat N) (ofPoint θ) := by
  have (c x : Rat) (k : Nat) : timesPower c x k = c * x ^ k := by
    unfold timesPower
    split <;> simp [*]
  induction p with
  | nil => exact ofRat_zero
  | cons t p ih =>
    simp only [valueFor, plus_eq, ofRat_add, ih, ofRat_termAt, this, ofRat_mul, ofRat_pow, eval_term,
      Monomial.eval, Lean.Grind.Semiring.one_pow]
    clear ih this
    grind

theorem StatedFamily.domain_sound (f : StatedFamily) (N : Rat) (θ : Point Rat) :
    (f.domain N θ).Sound fun x (e : Expr K d) =>
      x.map ofRat = f.numbers.map ((f.meaning d).value (ofRat N) (ofPoint θ) e) := by
  refine Domain.numbers_sound _ rfl (fun _ _ => rfl) (fun _ _ => rfl) (fun _ _ => rfl)
    (value_swap _ _ _) (fun _ ok => f.feature_sound ok _ _) (fun eq => ?_) fun eq => ?_
  · simp only [List.map_map, Function.comp_def, ofRat_innerProduct eq, Polynomial.ofRat_valueFor]; rfl
  · simp only [ofRat_innerProduct eq, Polynomial.ofRat_valueFor]; rfl

theorem FamilyRefutation.checkWitness_sound {c : FamilyRefutation} {w}
    (family : c.family.check = .ok ())
    (features : c.expression.features ≤ d ∧ c.target.features ≤ d)
    (ok : c.checkWitness w = .ok ()) : c.Shows K d w := by
  simp only [checkWitness, bind_ok, exists_unit, ensure_ok, each_ok, Bool.and_eq_true,
    decide_eq_true_eq, beq_iff_eq] at ok
  obtain ⟨_, _, counts, values⟩ := ok
  have judged := StatedFamily.numbers_get (StatedFamily.judged_ok family).1
  have values := checkValues_sound (K := K) (c.family.domain_sound w.n w.θ)
    (fun eq => (Related.of_map_eq eq).get judged 0) features values
  refine ⟨StatedFamily.exists_node family fun p mem => ?_,
    fun G v inClass => by simpa only [G.value_eq, inClass, ofRat_natCast] using values⟩
  obtain ⟨_, whole, nonneg⟩ := counts p mem
  rw [← ofRat_natCast, ← Polynomial.ofRat_valueFor]
  exact (isInteger_ofRat whole).exists_nat (ofRat_zero (K := K) ▸ ofRat_le.mpr nonneg)

theorem familyRefutation_holds {c : FamilyRefutation} (ok : checkFamilyRefutation c = .ok ()) :
    c.Holds K := by
  intro d own target
  simp only [checkFamilyRefutation, bind_ok, exists_unit, within_ok, each_ok, Option.mem_toList] at ok
  obtain ⟨family, graph, differ, pair⟩ := ok
  have shows {w} := c.checkWitness_sound (K := K) (w := w) family ⟨own, target⟩
  obtain ⟨G, v, inClass⟩ := (shows graph).graph
  refine ⟨not_booleanEquivalent G.booleanFeatures ((shows graph).values G v inClass)
    (checkVerdicts_sound differ), ⟨shows graph, checkVerdicts_sound differ⟩,
    fun minus plus found => ?_⟩
  have pair := pair _ found
  simp only [ensure_ok, Bool.and_eq_true, beq_iff_eq, decide_eq_true_eq, and_assoc] at pair
  exact ⟨shows pair.1, shows pair.2.1, pair.2.2⟩

/-! ## On a listed graph -/

theorem ofRat_getD {n : Nat} {x : List Rat} {g : Fin n → K}
    (eq : x.map ofRat = (List.finRange n).map g) (v : Fin n) : ofRat (x.getD v 0) = g v := by
  have := congrArg (·[v.val]?) eq
  simp only [List.getElem?_map, List.getElem?_eq_getElem (l := List.finRange n) (i := v) (by simp),
    Option.map_some, Option.map_eq_some_iff] at this
  obtain ⟨_, found, eq⟩ := this
  simp [found, eq]

theorem ListedGraph.numbers_sound {g : ListedGraph} {all} (ok : g.adjacency = .ok all) :
    (g.numbers all).Sound fun x (e : Expr K d) =>
      x.map ofRat = (List.finRange g.nodes).map (e.eval g.graph g.γ) := by
  obtain ⟨simple, rfl⟩ := adjacency_ok ok
  rw [numbers]
  conv => enter [1, 1]; rw [← List.length_finRange (n := g.nodes)]
  refine Domain.numbers_sound (Expr.eval g.graph g.γ) rfl (fun _ _ => rfl) (fun _ _ => rfl)
    (fun _ _ => rfl) (eval_swap _ _) (fun i ok => ?_) (fun {x e} eq => ?_) fun eq => ?_
  · simp only [bind_ok, pure_ok] at ok
    obtain ⟨_, _, rfl⟩ := ok
    simp [map_range, apply_ite ofRat, Expr.eval, γ]
  · simp only [map_range, List.map_map, Function.comp_def, ofRat_sum]
    refine List.map_congr_left fun v _ => (Beyond.perm_sum (simple.perm _ v)).symm.trans ?_
    exact Beyond.sum_map_congr fun u _ => by simpa using ofRat_getD eq u
  · rw [ofRat_sum, eq]; rfl

theorem smallRefutation_holds {c : SmallRefutation} (ok : checkSmallRefutation c = .ok ()) :
    c.Holds K := by
  intro d own target
  simp only [checkSmallRefutation, bind_ok, exists_unit, ensure_ok, decide_eq_true_eq] at ok
  obtain ⟨_, adjacency, lt, values, differ⟩ := ok
  have values := checkValues_sound (K := K) (ListedGraph.numbers_sound adjacency)
    (ofRat_getD · ⟨c.node, lt⟩) ⟨own, target⟩ values
  exact ⟨not_booleanEquivalent c.graph.booleanFeatures values (checkVerdicts_sound differ),
    _, rfl, values⟩

end Checker
