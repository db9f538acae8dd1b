import Checker.Reader.Locality
import Checker.Reader.Refutation

/-! # From JSON to the data of `Checker/Statements.lean` -/

namespace Checker.Read

open Json (toNat toText)

inductive Certificate where
  | locality (c : Locality)
  | refutation (c : Refutation)
  | separation

def certificate (bytes : ByteArray) : Check Certificate := do
  expect (bytes.size ≤ Limit.bytes) s!"the file has more than {Limit.bytes} bytes"
  let json ← Json.parse bytes
  expect ((← json.get "format" toText) == "certify") "the format is not \"certify\""
  let version ← json.get "version" toNat
  expect (version == 1 || version == 2) "the version is neither 1 nor 2"
  let _ ← json.get "remarks" Json.fields (some #[])
  match ← json.get "kind" toText with
  | "locality" => .locality <$> locality version json
  | "refutation" => .refutation <$> refutation version json
  | "separation" => return .separation
  | _ => refuse "unknown kind"

end Checker.Read
