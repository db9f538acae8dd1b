import Checker.Kinds.Separation.Sound
import Checker.Written.ReLU

/-! # The claim of a separation, as a reader writes it -/

namespace Checker.Separation

open Paper Beyond

/-- If `strict`, the claim ends by saying that the query is in ReLU-MPLang. -/
def claim (c : Separation) (strict : Bool) (K : Type) [ArchimedeanField K] : Prop :=
  let T : Expr K c.expression.features := c.expression.written
  let witness :=
    ∃ F X, Criterion T F X (writtenWall c.wall) (Point.written c.low) (Point.written c.high)
      c.family.total
  NeedsReLU T c.family.total ∧ Separated T c.family.total ∧
  bif strict && c.expression.onlyReLU then witness ∧ MPLang (· = relu) T else witness

theorem claim_holds {K : Type} [ArchimedeanField K] {c : Separation}
    (ok : (checkSeparation c).isOk) (strict) : c.claim strict K := by
  obtain ⟨_, ok⟩ := ok_of_isOk ok
  have holds := separation_holds (K := K) ok _ (Nat.le_refl _)
  have criterion := holds.criterion.congr fun G γ v => (c.expression.written_eq G γ v).symm
  simp only [claim, writtenWall_eq, Point.written_eq]
  refine ⟨?_, ⟨_, _, _, _, _, criterion⟩, ?_⟩
  · simpa only [NeedsReLU, BooleanEquivalent, c.expression.written_eq _ _ _] using holds.needsReLU
  · cases inReLU : strict && c.expression.onlyReLU
    · exact ⟨_, _, criterion⟩
    · exact ⟨⟨_, _, criterion⟩, Expression.written_mpLang (Bool.and_eq_true_iff.1 inReLU).2⟩

end Checker.Separation
