import Beyond.Main

/-! # The paper's family is the hub family without trees, and E⋆ meets the criterion on it -/

namespace Beyond

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {N : Nat} {θ : Point K}

def paperFamily : HubFamily 1 where
  treeClasses := 0
  count _ := 1
  links _ _ := 0
  feature X _ := X = .core .W₁p ∨ X = .core .W₂p

def toHubGraph (G : FamilyGraph N θ) : HubGraph paperFamily N θ where
  toGraph := G.toGraph
  classOf v := .core (G.classOf v)
  class_mem _ := HubFamily.core_mem ..
  class_size
    | .core X, _ => by simp only [HubClass.core.injEq, G.class_size, HubFamily.size]; grind
    | .tree _, mem => by simp [paperFamily] at mem
  equitable
    | v, .core Y, _ => by simp [G.equitable, HubFamily.matrix, paperFamily]
    | _, .tree _, mem => by simp [paperFamily] at mem

theorem toHubGraph_value (G : FamilyGraph N θ) (h : Expr K 1) (v : G.V) :
    (toHubGraph G).value h v = G.value h v := by
  have same (X : Class) (i) :
      (if paperFamily.feature (.core X) i then 1 else 0) = (X.feature : K) := by
    cases X <;> rfl
  exact congrArg (h.eval G.toGraph · v) (funext fun u => funext (same (G.classOf u)))

theorem lemma_8_1_total : Lemma_8_1_Total K := by
  intro h ec
  obtain ⟨Ps, walls, cells⟩ := lemma_8_1_hub 1 paperFamily h ec
  obtain ⟨Φ, hΦ⟩ := Classical.axiomOfChoice cells
  refine ⟨Ps, fun s X => Φ s (.core X), walls, fun s _ => (hΦ s).1.1, fun s θ cell _ => ?_⟩
  exact ((hΦ s).2 θ cell.2).imp fun _ eq N _ large G v =>
    toHubGraph_value G h v ▸ eq N large (toHubGraph G) v

theorem estar_separated : EStar_Separated K := by
  let low : Point K := ⟨4 / 15, 4 / 15, 6 / 11⟩
  let high : Point K := ⟨5 / 16, 5 / 16, 5 / 8⟩
  have verdict (θ : Point K) (inBox : InBox low high θ) (P : K → Prop)
      (side : ∀ y, (0 < y ↔ θ.α < θ.u₁ + θ.u₂) → P y) :
      paperFamily.Eventually eStar (.core .O) θ P := by
    have inTheta : θ.InTheta := by simp only [InBox, low, high] at inBox; grind [Point.InTheta]
    refine ⟨0, fun N _ adm => ?_⟩
    obtain ⟨G⟩ := family_exists θ N inTheta adm
    obtain ⟨o, inO⟩ := G.exists_node adm.1 .O
    exact ⟨toHubGraph G, o, congrArg _ inO,
      side _ (toHubGraph_value G _ o ▸ (proposition_5_2 N θ inTheta adm G o inO).2)⟩
  exact ⟨paperFamily, .core .O, fun θ => θ.u₁ + θ.u₂ + -1 * θ.α, low, high, {
    onHubSide := rfl
    polynomial := .add (.add (.var (by simp)) (.var (by simp))) (.mul (.const _) (.var (by simp)))
    interior := by simp only [low, high]; grind
    crossing := ⟨⟨low, by simp only [InBox, low, high]; grind⟩,
      ⟨5 / 16, 5 / 16, 6 / 11⟩, by simp only [InBox, low, high]; grind⟩
    steep₁ := ⟨1, fun _ _ _ _ _ => by grind⟩
    steep₂ := ⟨1, fun _ _ _ _ _ => by grind⟩
    accepts := fun θ inBox _ _ => verdict θ inBox _ (by grind)
    rejects := fun θ inBox _ _ => verdict θ inBox _ (by grind) }⟩

theorem theorem_3_2_total : Theorem_3_2_Total K := separation_criterion 1 eStar estar_separated

end Beyond
