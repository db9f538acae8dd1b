import Checker.Bookkeeping
import Checker.Kinds.Architecture.Sound
import Checker.Kinds.Equivalence.Sound
import Checker.Kinds.Pair.Sound
import Checker.Kinds.Separation.Sound
import Checker.Kinds.Symbolic.Sound
import Checker.Kinds.Witness.Sound
import Checker.Sound.EStar
import Checker.Sound.Refutation
import Checker.Tops.SoundWalk

/-! # The checker is sound

`Checker/Statements.lean` and each `Checker/Kinds/*/Claim.lean` say what `Holds` means. The
executable imports this file, so it cannot be built if a proof is unfinished or comes to rest on a
further axiom. -/

namespace Checker

theorem locality_sound : Sound checkLocality (fun c K _ => ∃ cases, (c.fill cases).Holds K) :=
  fun _ ok _ _ => (bind_ok.mp ok).elim fun _ ok => checkByTops_holds ok.1
/-- info: 'Checker.locality_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms locality_sound

theorem symbolic_sound : Sound checkSymbolic (fun c K _ => c.Holds K) :=
  fun _ ok _ _ => symbolic_holds ok
/-- info: 'Checker.symbolic_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms symbolic_sound

theorem refutation_sound : Sound checkRefutation (fun c K _ => c.Holds K) :=
  fun _ ok _ _ => refutation_holds ok
/-- info: 'Checker.refutation_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms refutation_sound

theorem familyRefutation_sound : Sound checkFamilyRefutation (fun c K _ => c.Holds K) :=
  fun _ ok _ _ => familyRefutation_holds ok
/-- info: 'Checker.familyRefutation_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms familyRefutation_sound

theorem smallRefutation_sound : Sound checkSmallRefutation (fun c K _ => c.Holds K) :=
  fun _ ok _ _ => smallRefutation_holds ok
/-- info: 'Checker.smallRefutation_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms smallRefutation_sound

theorem separation_sound : Sound checkSeparation (fun c K _ => c.Holds K) :=
  fun _ ok _ _ => separation_holds ok
/-- info: 'Checker.separation_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms separation_sound

theorem equivalence_sound : Sound checkEquivalence (fun c K _ => c.Holds K) :=
  fun _ ok _ _ => equivalence_holds ok
/-- info: 'Checker.equivalence_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms equivalence_sound

theorem agreement_sound : Sound checkAgreement (fun c K _ => c.Agrees K) :=
  fun _ ok _ _ => verdicts_agree ok
/-- info: 'Checker.agreement_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms agreement_sound

theorem pair_sound : Sound checkIndistinguishable (fun c K _ => c.Holds K) :=
  fun _ ok _ _ => indistinguishable_holds ok
/-- info: 'Checker.pair_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms pair_sound

theorem architecture_sound : Sound checkArchitecture (fun c K _ => c.Holds K) :=
  fun _ ok _ _ => architecture_holds ok
/-- info: 'Checker.architecture_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms architecture_sound

theorem threshold_sound : Sound checkThreshold (fun c K _ => c.Holds K) :=
  fun _ ok _ _ => threshold_holds ok
/-- info: 'Checker.threshold_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms threshold_sound

theorem estar_sound : EStar_Sound Expression.isEStar := fun _ h _ _ => Expression.isEStar_sound h
/-- info: 'Checker.estar_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms estar_sound

end Checker
