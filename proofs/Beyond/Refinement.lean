import Beyond.Statements

/-! # Lemma 5.1 for any message passing: nodes of one colour get one value -/

namespace Beyond

open Paper List

variable {K : Type} {d : Nat} {I A B : Type} {G : I → Graph}

/-- On all the graphs together, nodes that agree in `x` agree in `y`. -/
def Determines (x : ∀ g, (G g).V → A) (y : ∀ g, (G g).V → B) : Prop :=
  ∀ g g' v v', x g v = x g' v' → y g v = y g' v'

theorem Determines.perm {x : ∀ g, (G g).V → A} {y : ∀ g, (G g).V → B} (h : Determines x y) {g g'}
    {l : List (G g).V} {l' : List (G g').V} (perm : l.map (x g) ~ l'.map (x g')) :
    l.map (y g) ~ l'.map (y g') := by
  have (a : A) : ∃ b : Option B, ∀ g v, x g v = a → b = some (y g v) := by
    by_cases used : ∃ g v, x g v = a
    · obtain ⟨g, v, rfl⟩ := used
      exact ⟨some (y g v), fun g' v' same => congrArg _ (h _ _ _ _ same.symm)⟩
    · exact ⟨none, fun g v eq => (used ⟨g, v, eq⟩).elim⟩
  obtain ⟨φ, eq⟩ := Classical.axiomOfChoice this
  simpa [filterMap_map, Function.comp_def, fun g v => eq _ g v rfl] using perm.filterMap φ

/-- The colours after 0, …, L rounds of colour refinement, or any finer ones of this kind. -/
structure Refines (γ : ∀ g, (G g).V → Fin d → K) (L : Nat) (colour : Nat → ∀ g, (G g).V → Nat) :
    Prop where
  features : Determines (colour 0) γ
  round : ∀ l < L, ∀ g g' v v', colour (l + 1) g v = colour (l + 1) g' v' →
    colour l g v = colour l g' v' ∧
    ((G g).neighbours v).map (colour l g) ~ ((G g').neighbours v').map (colour l g')

variable {γ : ∀ g, (G g).V → Fin d → K} {L l : Nat} {colour : Nat → ∀ g, (G g).V → Nat}

theorem Refines.earlier (h : Refines γ L colour) {k : Nat} (le : k ≤ l) (last : l ≤ L) :
    Determines (colour l) (colour k) := by
  induction le with
  | refl => exact fun _ _ _ _ => id
  | step _ ih =>
    exact fun g g' v v' same => ih (by omega) g g' v v' (h.round _ last g g' v v' same).1

theorem Refines.determines (h : Refines γ L colour) {readout : Bool}
    (sizes : readout → ∀ g g', (G g).nodes.map (colour L g) ~ (G g').nodes.map (colour L g'))
    {f : Query K d} (network : MessagePassing readout l f) (le : l ≤ L) :
    Determines (colour l) fun g => f (G g) (γ g) := by
  have together {l n} {x : Fin n → Query K d}
      (each : ∀ i, Determines (colour l) fun g => x i (G g) (γ g)) :
      Determines (colour l) fun g v => (x · (G g) (γ g) v) :=
    fun g g' v v' same => funext fun i => each i g g' v v' same
  induction network with intro g g' v v' same
  | feature i =>
    exact congrFun (h.features g g' v v' (h.earlier (Nat.zero_le _) le g g' v v' same)) i
  | apply f _ ih => exact congrArg f (together (ih · le) g g' v v' same)
  | layer f symmetric _ ih =>
    have inputs := together (ih · (Nat.le_of_lt le))
    have ⟨own, others⟩ := h.round _ le g g' v v' same
    exact (symmetric _ _ _ (inputs.perm others)).trans (congrArg (f · _) (inputs g g' v v' own))
  | pool f allowed symmetric _ ih =>
    have inputs := together (ih · le)
    have others := (h.earlier le (Nat.le_refl L)).perm (sizes allowed g g')
    exact (symmetric _ _ _ (inputs.perm others)).trans (congrArg (f · _) (inputs g g' v v' same))

theorem MessagePassing.deeper {readout k} {f : Query K d} (h : MessagePassing readout l f) :
    MessagePassing readout (l + k) f := by
  induction h with
  | feature i => exact .feature i
  | apply f _ ih => exact .apply f ih
  | layer f symmetric _ ih => exact Nat.add_right_comm .. ▸ .layer f symmetric ih
  | pool f allowed symmetric _ ih => exact .pool f allowed symmetric ih

variable [ArchimedeanField K]

theorem perm_sum {a b : List K} (perm : a ~ b) : a.sum = b.sum :=
  perm.foldr_eq' (by grind) 0

theorem expressions_pass_messages : Expressions_Pass_Messages K := by
  intro d e
  have symmetric (_ : Fin 1 → K) (a b : List (Fin 1 → K)) (perm : a ~ b) :=
    perm_sum (perm.map (· 0))
  induction e with
  | one => exact ⟨0, .apply (n := 0) (x := Fin.elim0) (fun _ => 1) (·.elim0)⟩
  | feature i => exact ⟨0, .feature i⟩
  | scale a _ ih => exact ih.imp fun _ h => .apply (n := 1) (fun x => a * x 0) fun _ => h
  | act σ _ ih => exact ih.imp fun _ h => .apply (n := 1) (fun x => σ (x 0)) fun _ => h
  | add e₁ e₂ ih₁ ih₂ =>
    obtain ⟨l₁, h₁⟩ := ih₁
    obtain ⟨l₂, h₂⟩ := ih₂
    refine ⟨l₁ + l₂, .apply (n := 2) (fun x => x 0 + x 1)
      (x := fun i G γ => (if i = 0 then e₁ else e₂).eval G γ) fun i => ?_⟩
    split
    · exact h₁.deeper
    · exact Nat.add_comm .. ▸ h₂.deeper
  | agg e ih =>
    obtain ⟨l, h⟩ := ih
    have := MessagePassing.layer _ symmetric fun _ => h
    simp only [map_map] at this
    exact ⟨_, this⟩
  | total e ih =>
    obtain ⟨l, h⟩ := ih
    have := MessagePassing.pool _ rfl symmetric fun _ => h
    simp only [map_map] at this
    exact ⟨_, this⟩

end Beyond
