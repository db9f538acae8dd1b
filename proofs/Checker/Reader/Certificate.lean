import Checker.Kinds.Architecture.Read
import Checker.Kinds.Equivalence.Read
import Checker.Kinds.Pair.Read
import Checker.Kinds.Separation.Read
import Checker.Kinds.Symbolic.Read
import Checker.Kinds.Witness.Read
import Checker.Reader.Locality

/-! # From a file's bytes to the data of its kind -/

namespace Checker

inductive Certificate where
  | locality (c : Locality)
  | symbolic (c : Symbolic)
  | refutation (c : Refutation)
  | familyRefutation (c : FamilyRefutation)
  | smallRefutation (c : SmallRefutation)
  | separation (c : Separation)
  | equivalence (c : Equivalence)
  | agreement (c : Equivalence)
  | pair (c : Pair)
  | architecture (c : Architecture)

namespace Read

open Json (toNat toText)

def anyRefutation (version : Nat) (json : Json) : Check Certificate := do
  if ← hasKey json "family" then .familyRefutation <$> familyRefutation version json
  else if ← json.get "graph" (hasKey · "edges") then .smallRefutation <$> smallRefutation version json
  else .refutation <$> refutation version json

def certificate (bytes : ByteArray) : Check Certificate := do
  expect (bytes.size ≤ Limit.bytes) s!"the file has more than {Limit.bytes} bytes"
  let json ← Json.parse bytes
  expect ((← json.get "format" toText) == "certify") "the format is not \"certify\""
  let version ← json.get "version" toNat
  expect (1 ≤ version && version ≤ 3) "the version is not 1, 2 or 3"
  let _ ← json.get "remarks" Json.fields (some #[])
  match ← json.get "kind" toText with
  | "locality" => .locality <$> locality version json
  | "symbolic-locality" => .symbolic <$> symbolic version json
  | "refutation" => anyRefutation version json
  | "separation" => .separation <$> separation version json
  | "equivalence" => .equivalence <$> equivalence "equivalent" 2 version json
  | "agreement" => .agreement <$> equivalence "target" 3 version json
  | "indistinguishable" => .pair <$> indistinguishable version json
  | "architecture" => .architecture <$> architecture version json
  | "ball-refutation" =>
    throw ⟨.undecided, "a refutation by balls needs real numbers, which this checker lacks"⟩
  | _ => refuse "unknown kind"

end Checker.Read
