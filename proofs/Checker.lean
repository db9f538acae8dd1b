import Checker.Bookkeeping
import Checker.Sound.EStar
import Checker.Sound.Locality
import Checker.Sound.Refutation

/-! # The checker is sound

`Checker/Statements.lean` says what these statements mean. The executable imports this file, so it
cannot be built if a proof is unfinished or comes to rest on a further axiom. -/

namespace Checker

theorem locality_sound : Locality_Sound checkLocality := fun _ ok =>
  (bind_ok.mp ok).imp fun _ ok _ _ => (bind_ok.mp ok.2).elim fun _ ok => locality_holds ok.1
/-- info: 'Checker.locality_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms locality_sound

theorem refutation_sound : Refutation_Sound checkRefutation := fun _ ok _ _ => refutation_holds ok
/-- info: 'Checker.refutation_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms refutation_sound

theorem threshold_sound : Threshold_Sound checkThreshold := fun _ ok _ _ => threshold_holds ok
/-- info: 'Checker.threshold_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms threshold_sound

theorem estar_sound : EStar_Sound Expression.isEStar := fun _ h _ _ => Expression.isEStar_sound h
/-- info: 'Checker.estar_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms estar_sound

end Checker
