import Checker.Kinds.Equivalence.Forms
import Checker.Kinds.Walk.Sound
import Checker.Sound.Refutation

/-! # On a graph, the atoms have values, and an expression's form has the expression's -/

namespace Checker

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {d : Nat} {G : Graph} {γ : G.V → Fin d → K}
  {value : Nat → G.V → K} {v : G.V} {p q : Form} {c : Rat} {atoms : Atoms}

namespace Form

def eval (value : Nat → G.V → K) (p : Form) (v : G.V) : K :=
  (p.map fun t => ofRat t.1 * value t.2 v).sum

@[simp] theorem eval_nil : eval value [] v = 0 := rfl

@[simp] theorem eval_cons {t} : eval value (t :: p) v = ofRat t.1 * value t.2 v + p.eval value v :=
  rfl

@[simp] theorem eval_insert {atom} :
    (insert c atom p).eval value v = ofRat c * value atom v + p.eval value v := by
  induction p with
  | nil => rfl
  | cons t p ih =>
    have zero := ofRat_inj (K := K) (a := c + t.1) (b := 0)
    simp only [ofRat_add, ofRat_zero] at zero
    simp only [insert, Bool.cond_eq_ite, Rat.num_eq_zero, plus_eq, Bool.not_eq_eq_eq_not,
      Bool.not_true,
      ← Bool.not_eq_true, Nat.beq_eq]
    (repeat' split) <;> simp only [eval_cons, ih, ofRat_add] <;> grind

@[simp] theorem eval_add : (p.add q).eval value v = p.eval value v + q.eval value v := by
  unfold add
  induction p <;> simp [*] <;> grind

@[simp] theorem eval_scale : (p.scale c).eval value v = ofRat c * p.eval value v := by
  simp only [scale, Rat.num_eq_zero, times_eq]
  split
  · simp [*]; grind
  · induction p <;> simp [*] <;> grind

@[simp] theorem eval_neg : p.neg.eval value v = -p.eval value v := by
  unfold neg
  induction p <;> simp [*] <;> grind

@[simp] theorem eval_sub : (p.sub q).eval value v = p.eval value v - q.eval value v := by
  simp [sub]; grind

@[simp] theorem eval_alone {atom} : (alone atom).eval value v = value atom v := by
  simp [alone]; grind

end Form

/-- The nodes that a sum at `v` runs over. -/
def summands (total : Bool) (v : G.V) : List G.V := bif total then G.nodes else G.neighbours v

/-- An atom's value, from those of the atoms that it cites. -/
noncomputable def Atom.eval (γ : G.V → Fin d → K) (value : Nat → G.V → K) (v : G.V) : Atom → K
  | one => 1
  | feature i => if h : i < d then γ v ⟨i, h⟩ else 0
  | agg arg => ((G.neighbours v).map (value arg)).sum
  | total arg => (G.nodes.map (value arg)).sum
  | act σ arg => σ.eval (arg.eval value v)

structure Atoms.Valued (atoms : Atoms) (γ : G.V → Fin d → K) (value : Nat → G.V → K) : Prop where
  first : ∀ v, value 0 v = 1
  listed : ∀ {i atom}, atoms[i]? = some atom → ∀ v, value i v = atom.eval γ value v

theorem Atom.eval_congr {atom : Atom} {value'} (h : ∀ i ∈ atom.cites, value i = value' i) :
    atom.eval γ value v = atom.eval γ value' v := by
  cases atom with
  | act σ arg =>
    exact congrArg σ.eval (Beyond.sum_map_congr fun t mem => by rw [h _ (List.mem_map_of_mem mem)])
  | _ => simp_all [cites, eval]

theorem Atoms.exists_values (ok : atoms.check = .ok ()) (γ : G.V → Fin d → K) :
    ∃ value, atoms.Valued γ value := by
  simp only [check, bind_ok, expect_ok, exists_unit, each_ok, beq_iff_eq, Prod.forall,
    List.mk_mem_zipIdx_iff_getElem?, List.all_eq_true, decide_eq_true_eq] at ok
  have upTo (n : Nat) : ∃ value : Nat → G.V → K,
      ∀ i < n, ∀ atom, atoms[i]? = some atom → ∀ v, value i v = atom.eval γ value v := by
    induction n with
    | zero => exact ⟨fun _ _ => 0, nofun⟩
    | succ n ih =>
      obtain ⟨value, right⟩ := ih
      refine ⟨fun i => if i = n then fun v => (atoms[n]?.getD .one).eval γ value v else value i,
        fun i lt atom found v => .trans ?_ (Atom.eval_congr (value := value) fun j mem => ?_)⟩
      · by_cases last : i = n
        · simp [← last, found]
        · simpa [last] using right i (by omega) atom found v
      · have := ok.2 atom i found j mem
        exact (if_neg (by omega)).symm
  obtain ⟨value, right⟩ := upTo atoms.length
  have listed {i atom} (found : atoms[i]? = some atom) :=
    right i (List.getElem?_eq_some_iff.mp found).1 atom found
  exact ⟨value, listed ok.1, listed⟩

/-- Each atom that is marked is an integer at every node. -/
def Wholes (value : Nat → G.V → K) (known : List Bool) : Prop :=
  ∀ i, known.getD i false → ∀ v, IsInteger (value i v)

theorem Wholes.form {known} (sound : Wholes value known) (h : p.whole known) (v : G.V) :
    IsInteger (p.eval value v) := by
  simp only [Form.whole, List.all_eq_true, Bool.and_eq_true, beq_iff_eq] at h
  exact Beyond.isInteger_sum fun t mem => (isInteger_ofRat (h t mem).1).mul (sound _ (h t mem).2 v)

theorem Activation.isInteger_eval {σ : Activation} (h : σ.keepsIntegers) {x : K}
    (whole : IsInteger x) : IsInteger (σ.eval x) := by
  have onPiece (p : List Rat) (h : p.all (·.den == 1)) : IsInteger (piece x p) := by
    induction p with
    | nil => exact ⟨0, Ring.intCast_zero.symm⟩
    | cons c p ih =>
      simp only [List.all_cons, Bool.and_eq_true, beq_iff_eq] at h
      exact (isInteger_ofRat h.1).add (whole.mul (ih h.2))
  induction σ with
  | tail p => exact onPiece p h
  | cut p b y rest ih =>
    simp only [keepsIntegers, Bool.and_eq_true, beq_iff_eq] at h
    rw [Activation.eval]
    (repeat' split)
    · exact onPiece p h.1.1
    · exact isInteger_ofRat h.1.2
    · exact ih h.2

namespace Atoms.Valued

variable (valued : atoms.Valued γ value)
include valued

theorem const : (Form.const c).eval value v = ofRat c := by
  simp [Form.const, valued.first, Semiring.mul_one]

theorem constant (h : p.constant? = some c) (v : G.V) : p.eval value v = ofRat c := by
  unfold Form.constant? at h
  split at h <;> cases h <;> simp [valued.first, Semiring.mul_one, Semiring.add_zero]

theorem find {atom i} (ok : atoms.find atom = .ok i) (v : G.V) :
    value i v = atom.eval γ value v := by
  unfold Atoms.find at ok
  split at ok <;> cases ok
  obtain ⟨lt, eq, _⟩ := List.findIdx?_eq_some_iff_getElem.mp ‹_›
  exact valued.listed (List.getElem?_eq_some_iff.mpr ⟨lt, eq_of_beq eq⟩) v

theorem sum {total} (ok : atoms.sum total p = .ok q) (v : G.V) :
    q.eval value v = ((summands total v).map (p.eval value)).sum := by
  induction p generalizing q with
  | nil => cases ok; exact (Beyond.sum_map_zero fun _ _ => rfl).symm
  | cons t p ih =>
    simp only [Atoms.sum, bind_ok, pure_ok] at ok
    obtain ⟨_, found, _, rest, rfl⟩ := ok
    refine .trans ?_ (Beyond.sum_map_add (f := fun u => ofRat t.1 * value t.2 u)
      (g := Form.eval value p)).symm
    rw [Form.eval_insert, ih rest, valued.find found, Beyond.sum_map_scale]
    cases total <;> rfl

theorem domain : atoms.domain.Sound fun p (e : Expr K d) => p.eval value = e.eval G γ where
  one := funext fun v => Form.eval_alone.trans (valued.first v)
  feature i ok := funext fun v => by
    obtain ⟨_, found, rfl⟩ := map_ok.mp ok
    simp [valued.find found, Atom.eval, Expr.eval]
  scale c eq := funext fun v => by simp [Atoms.domain, Expr.eval, eq]
  add eq eq' := funext fun v => by simp [Atoms.domain, Expr.eval, eq, eq']
  agg eq ok := funext fun v => by rw [valued.sum ok, eq]; rfl
  total eq ok := funext fun v => by rw [valued.sum ok, eq]; rfl
  swap sum eq := by rwa [eval_swap _ _ sum]
  act eq ok := funext fun v => by
    obtain ⟨_, found, rfl⟩ := map_ok.mp ok
    simp [valued.find found, Atom.eval, Expr.eval, eq]

omit valued in
theorem feature_boolean (boolean : BooleanFeatures γ) (i : Nat) :
    (Atom.feature i).eval γ value v = 0 ∨ (Atom.feature i).eval γ value v = 1 := by
  simp only [Atom.eval]
  split
  · exact boolean _ _
  · exact .inl rfl

theorem wholes (boolean : BooleanFeatures γ) (counting : Bool) :
    Wholes value (atoms.wholes counting) := by
  have step {known atom} (sound : Wholes value known) (h : Atom.whole counting known atom) (v) :
      IsInteger (atom.eval γ value v) := by
    cases atom with
    | one => exact ⟨1, Ring.intCast_one.symm⟩
    | feature i =>
      exact (feature_boolean boolean i).elim (⟨0, ·.trans Ring.intCast_zero.symm⟩)
        (⟨1, ·.trans Ring.intCast_one.symm⟩)
    | agg | total => exact Beyond.isInteger_sum fun u _ => sound _ h u
    | act σ arg =>
      simp only [Atom.whole, Bool.and_eq_true] at h
      exact σ.isInteger_eval h.1.2 (sound.form h.2 v)
  have walk (rest : List Atom) (known : List Bool) (sound : Wholes value known)
      (place : ∀ i, rest[i]? = atoms[known.length + i]?) :
      Wholes value (rest.foldl (fun known atom => known ++ [atom.whole counting known]) known) := by
    induction rest generalizing known with
    | nil => exact sound
    | cons atom rest ih =>
      refine ih _ (fun i h v => ?_) fun i => ?_
      · by_cases last : i = known.length
        · subst last
          rw [valued.listed (i := known.length) (place 0).symm]
          exact step sound (by simpa using h) v
        · exact sound i (by clear ih place step sound; grind) v
      · simpa [Nat.add_assoc, Nat.add_comm 1] using place (i + 1)
  exact walk atoms [] nofun (by simp)

end Atoms.Valued

end Checker
