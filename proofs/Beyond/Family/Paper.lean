import Beyond.Main

/-! # The paper's family meets the conditions, and E⋆ meets the criterion on it -/

namespace Beyond

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {N : Nat} {θ : Point K}

def classNumber : Class → Nat
  | .O => 0 | .W₁p => 1 | .W₁m => 2 | .W₂p => 3 | .W₂m => 4

def numberedClass : Nat → Class
  | 0 => .O | 1 => .W₁p | 2 => .W₁m | 3 => .W₂p | _ => .W₂m

/-- Each track is one group, whose weighted sum is the pair sum. -/
def paperFamily : Family K 1 where
  classCount := 5
  size _ N _ := 2 * N
  matrix X Y N θ := quotientMatrix N θ (numberedClass X) (numberedClass Y)
  feature X _ := X = 1 ∨ X = 3
  track X := (X + 1) / 2
  group X := (X + 1) / 2
  weight _ := 1

theorem paper_classes : (paperFamily (K := K)).classes = [0, 1, 2, 3, 4] := rfl

theorem paper_groupSum (x : Nat → K) : ∀ g, paperFamily.groupSum g x =
    match g with | 0 => x 0 | 1 => x 1 + x 2 | 2 => x 3 + x 4 | _ => 0
  | 0 | 1 | 2 | _ + 3 => by
    simp only [Family.groupSum, paper_classes]
    simp [paperFamily, Semiring.one_mul, Semiring.add_zero]

theorem paper_keepsLocal : (paperFamily (K := K)).KeepsLocal true := by
  have timesN {vars : List (Point K → K)} {x} (mem : x ∈ vars) (a b : K) :
      A vars fun N θ => N * (a + b * x θ) :=
    ⟨0, _, .coeff (.add (.const a) (.mul (.const b) (.var mem))), by grind⟩
  have twoN : A₀ fun (N : K) _ => 2 * N := (timesN (.head _) 2 0).congr (by grind)
  have inO : A₀ fun (N : K) θ => 2 * N * θ.α := (timesN (.head _) 0 2).congr (by grind)
  refine {
    sizes := fun _ _ => .mul (.const 2) .N
    ring := ?_
    apart := by simp only [paper_classes]; simp [paperFamily, numberedClass, quotientMatrix]
    alone := by simp only [paper_classes]; simp [paperFamily, Field.zero_ne_one.symm]
    groups := fun g => ?_
    total := fun _ => ⟨_, fun _ => twoN, fun _ _ _ _ => (Semiring.mul_one _).symm⟩ }
  · simp only [paper_classes, List.forall_mem_cons]
    simp [paperFamily, numberedClass, quotientMatrix, trackVars, A.const]
    and_intros <;> first
      | exact inO
      | exact (timesN (.head _) 1 1).congr (by clear timesN; grind)
      | exact (timesN (.head _) 1 (-1)).congr (by clear timesN; grind)
  · refine ⟨fun h => if 2 < g then fun _ _ => 0
      else if g = 0 then (if h = 0 then fun N θ => 2 * N * θ.α else fun _ _ => 1)
      else if h = 0 then fun _ _ => 2 else if h = g then fun N _ => 2 * N else fun _ _ => 0,
      fun h => by dsimp only; (repeat' split) <;> first | assumption | exact .const _, ?_⟩
    clear timesN
    simp only [paper_classes, paper_groupSum]
    rcases g with _ | _ | _ | g <;> simp [paperFamily, numberedClass, quotientMatrix] <;> grind

def toMember (G : FamilyGraph N θ) : Member paperFamily N θ :=
  have same (X : Class) (Y) (mem : Y ∈ (paperFamily (K := K)).classes) :
      classNumber X = Y ↔ X = numberedClass Y := by
    revert Y; rw [paper_classes]; cases X <;> decide
  { toGraph := G.toGraph
    classOf v := classNumber (G.classOf v)
    class_mem v := by rw [paper_classes]; cases G.classOf v <;> decide
    class_size X mem := by simp only [same _ X mem, G.class_size]; simp only [paperFamily]; grind
    equitable v Y mem := by simp only [same _ Y mem, G.equitable]; cases G.classOf v <;> rfl }

theorem toMember_value (G : FamilyGraph N θ) (h : Expr K 1) (v : G.V) :
    (toMember G).value h v = G.value h v := by
  have same (X : Class) (i) :
      (if (paperFamily (K := K)).feature (classNumber X) i then 1 else 0) = (X.feature : K) := by
    cases X <;> rfl
  exact congrArg (h.eval G.toGraph · v) (funext fun u => funext (same (G.classOf u)))

theorem lemma_8_1_total : Lemma_8_1_Total K := by
  intro h ec
  obtain ⟨Ps, walls, cells⟩ := lemma_8_1_family 1 paperFamily true h paper_keepsLocal ec
  obtain ⟨Φ, hΦ⟩ := Classical.axiomOfChoice cells
  refine ⟨Ps, fun s X => Φ s (classNumber X), walls, fun s _ => ?_, fun s θ cell _ => ?_⟩
  · have ⟨entries, sums⟩ := (hΦ s).1
    simp only [paper_groupSum] at sums
    rw [paper_classes] at entries
    exact ⟨sums 0, sums 1, sums 2, entries 1 (by decide), entries 2 (by decide),
      entries 3 (by decide), entries 4 (by decide)⟩
  exact ((hΦ s).2 θ cell.2).imp fun _ eq N _ large G v =>
    toMember_value G h v ▸ eq N large (toMember G) v

theorem estar_separated : EStar_Separated K := by
  let low : Point K := ⟨4 / 15, 4 / 15, 6 / 11⟩
  let high : Point K := ⟨5 / 16, 5 / 16, 5 / 8⟩
  have verdict {side : Point K → Prop} {accepts : Bool}
      (same : ∀ θ, side θ → (θ.α < θ.u₁ + θ.u₂ ↔ accepts)) :
      paperFamily.Judges eStar 0 (fun θ => InBox low high θ ∧ side θ) accepts := by
    intro θ ⟨inBox, onSide⟩ rational
    have inTheta : θ.InTheta := by simp only [InBox, low, high] at inBox; grind [Point.InTheta]
    obtain ⟨M, adm, _⟩ := admissible_exists θ rational 0
    refine ⟨M, adm.1, 1, fun N pos dvd => ?_⟩
    have adm := adm.of_dvd dvd pos
    obtain ⟨G⟩ := family_exists θ N inTheta adm
    obtain ⟨o, inO⟩ := G.exists_node adm.1 .O
    exact ⟨toMember G, o, congrArg classNumber inO,
      toMember_value G _ o ▸ (proposition_5_2 N θ inTheta adm G o inO).2.trans (same θ onSide)⟩
  exact ⟨paperFamily, 0, fun θ => θ.u₁ + θ.u₂ + -1 * θ.α, low, high, {
    keepsLocal := paper_keepsLocal
    onHubSide := ⟨.head _, rfl⟩
    polynomial := .add (.add (.var (by simp)) (.var (by simp))) (.mul (.const _) (.var (by simp)))
    interior := by simp only [low, high]; grind
    crossing := ⟨⟨low, by simp only [InBox, low, high]; grind⟩,
      ⟨5 / 16, 5 / 16, 6 / 11⟩, by simp only [InBox, low, high]; grind⟩
    steep₁ := ⟨1, fun _ _ _ _ _ => by grind⟩
    steep₂ := ⟨1, fun _ _ _ _ _ => by grind⟩
    differ := ⟨true, verdict (by grind), .inl (verdict (by grind))⟩ }⟩

theorem theorem_3_2_total : Theorem_3_2_Total K := separation_criterion 1 eStar true estar_separated

end Beyond
