import Checker
import Checker.Reader.Certificate

/-! # `lake exe check CERT...` -/

open Checker

def refuted (target : Expression) : String :=
  if target.isEStar then "refutation; the target is E⋆"
  else "refutation; the target is not E⋆ as the paper writes it"

/-- The whole verdict on a file's bytes. What is returned says which claim was verified. -/
def judge (bytes : ByteArray) : Check String := do
  match ← Read.certificate bytes with
  | .locality c =>
    checkLocality c
    return s!"locality; polynomials: {c.polynomials.length}, cells: {c.cells.length}"
  | .symbolic c => checkSymbolic c; return "symbolic-locality"
  | .refutation c => checkRefutation c; return refuted c.target
  | .familyRefutation c => checkFamilyRefutation c; return refuted c.target
  | .smallRefutation c => checkSmallRefutation c; return refuted c.target
  | .separation c =>
    checkSeparation c
    return if c.family.total then "separation" else "separation; only from rivals without total"
  | .equivalence c => checkEquivalence c; return "equivalence"
  | .agreement c => checkAgreement c; return "agreement"
  | .pair c => checkIndistinguishable c; return "indistinguishable"
  | .architecture c => checkArchitecture c; return "architecture"

/-- Read a file, but no further than is needed to see that it is too large. -/
def readBounded (path : System.FilePath) : IO ByteArray := do
  let handle ← IO.FS.Handle.mk path .read
  let chunk := 2 ^ 16
  let mut bytes := .empty
  for _ in [0:Limit.bytes / chunk + 1] do
    let more ← handle.read chunk.toUSize
    if more.isEmpty then break
    bytes := bytes ++ more
  return bytes

def judgeFile (path : String) : IO (Check String) := do
  match ← (readBounded path).toBaseIO with
  | .ok bytes => return judge bytes
  | .error error => return refuse s!"unreadable: {error}"

/-- Keep a file's name from adding a field or a line to the output. -/
def oneField (text : String) : String := text.map fun c => if c < ' ' then ' ' else c

def usage : String :=
  "usage: lake exe check CERT...
Prints VERDICT<tab>FILE<tab>reason for each file.
Exit status: 0 verified, 1 rejected, 2 malformed, 3 undecided.
With several files, 1 outranks 2, then 3."

def main (paths : List String) : IO UInt32 := do
  if paths == ["--help"] || paths == ["-h"] then IO.println usage; return 0
  if paths.isEmpty then IO.eprintln usage; return 2
  let statuses : List UInt32 ← paths.mapM fun path => do
    let (status, verdict, reason) : UInt32 × String × String := match ← judgeFile path with
      | .ok claim => (0, "verified", claim)
      | .error ⟨.rejected, reason⟩ => (1, "rejected", reason)
      | .error ⟨.malformed, reason⟩ => (2, "malformed", reason)
      | .error ⟨.undecided, reason⟩ => (3, "undecided", reason)
    IO.println s!"{verdict}\t{oneField path}\t{oneField reason}"
    return status
  return ([1, 2, 3].find? statuses.contains).getD 0
