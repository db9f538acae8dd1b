import Beyond.Reals.Functions
import Checker.Written.Architecture
import Checker.Written.Equivalence
import Checker.Written.Locality
import Checker.Written.Pair
import Checker.Written.Refutation
import Checker.Written.Separation
import Checker.Written.Symbolic
import Checker.Written.Syntax

/-! # What the files of `certify explain CERT -o Proof.lean` import

Such a file states its claim in the paper's terms. Lean's kernel sees that this is the certificate's
`claim`, runs the checker on the certificate, and applies `proves`. -/

namespace Checker.Certificate

open Paper

/-- With `more`, the claim of either kind of locality spells out its local vectors, and a
separation's says that the query is in ReLU-MPLang. -/
def claim (more : Bool) : Certificate → (K : Type) → [ArchimedeanField K] → Prop
  | locality c => c.completed.claim more
  | architecture c => c.claim
  | symbolic c => c.claim more
  | refutation c | familyRefutation c | smallRefutation c | equivalence c | pair c => c.claim
  | separation c => c.claim more
  | agreement c => c.agreementClaim

def accepted : Certificate → Bool
  | locality c => (checkProof c.completed).isOk
  | symbolic c => (checkSymbolic c).isOk
  | refutation c => (checkRefutation c).isOk
  | familyRefutation c => (checkFamilyRefutation c).isOk
  | smallRefutation c => (checkSmallRefutation c).isOk
  | separation c => (checkSeparation c).isOk
  | equivalence c => c.accepted
  | agreement c => (checkAgreement c).isOk
  | architecture c => (checkArchitecture c).isOk
  | pair c => (checkIndistinguishable c).isOk

theorem proves {c : Certificate} {more} {Claim : (K : Type) → [ArchimedeanField K] → Prop}
    (stated : Claim = c.claim more) (ok : c.accepted = true) (K : Type) [ArchimedeanField K] :
    Claim K := by
  subst stated
  cases c with
  | locality c => exact Locality.claim_holds ok more
  | agreement c => exact c.agreementClaim_holds ok
  | architecture c => exact c.claim_holds ok
  | symbolic c => exact Symbolic.claim_holds ok more
  | refutation c | familyRefutation c | smallRefutation c | equivalence c | pair c =>
    exact c.claim_holds ok
  | separation c => exact c.claim_holds ok more

end Checker.Certificate
