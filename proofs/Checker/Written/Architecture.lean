import Checker.Kinds.Architecture.Sound
import Checker.Written.Separation

/-! # The claim about an architecture, as a reader writes it -/

namespace Checker.Architecture

open Paper Beyond

def claim (c : Architecture) (K : Type) [ArchimedeanField K] : Prop :=
  c.RulesOut (c.separation.expression.written : Expr K c.separation.expression.features)

theorem claim_holds {K : Type} [ArchimedeanField K] {c : Architecture}
    (ok : (checkArchitecture c).isOk) : c.claim K := by
  obtain ⟨_, ok⟩ := ok_of_isOk ok
  have separates : (checkSeparation c.separation).isOk := by rw [architecture_separation ok]; rfl
  exact architecture_rulesOut ok (Separation.claim_holds (K := K) separates false).2.1

end Checker.Architecture
