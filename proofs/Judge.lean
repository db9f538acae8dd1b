import Lean.Data.Json
import Lean.DeclarationRange
import Lean.Replay
import Lean.Util.FoldConsts
import Lean.Util.Path

/-! # What `certify lean` makes of a compiled file

A file can turn off Lean's warnings and even its kernel, and can print what it likes. So this runs
in a process of its own, and reads only the declarations that the file has left. It runs none of
the file's code. -/

open Lean

namespace Judge

def standard : List Name := [``propext, ``Classical.choice, ``Quot.sound]

/-- As the file spells it. -/
def shown (name : Name) : String := toString (privateToUserName name.eraseMacroScopes)

/-- The compiler marks erased proofs with unsafe assumptions, which no theorem can cite. -/
def isAssumed : ConstantInfo → Bool
  | .axiomInfo info => !info.isUnsafe && !standard.contains info.name
  | _ => false

/-- Each further assumption that the declarations reach, after the first of them that does. -/
def assumptions (find : Name → Option ConstantInfo) (declarations : Array Name) :
    Array (Name × Name) := Id.run do
  let mut seen : NameHashSet := {}
  let mut found := #[]
  for declaration in declarations do
    let mut waiting := #[declaration]
    while !waiting.isEmpty do
      let name := waiting.back!
      waiting := waiting.pop
      if seen.contains name then continue
      seen := seen.insert name
      let some info := find name | continue
      if isAssumed info then found := found.push (declaration, name)
      waiting := waiting ++ info.getUsedConstantsAsSet.toArray
  return found

/-- The line of each declaration that stands in the text. Lemmas that Lean generates, such as
those of an inductive type, have none. -/
def lines (file : ModuleData) : Std.HashMap Name Nat :=
  let entries := (file.entries.find? (·.1 == ``declRangeExt)).elim #[] (·.2)
  let ranges : Array (Name × DeclarationRanges) := unsafe unsafeCast entries
  .ofList (ranges.toList.map fun (name, place) => (name, place.range.pos.line))

def report (compiled : System.FilePath) : IO Json := do
  let (file, _) ← readModuleData compiled
  let imported ← importModules file.imports {}
  let own := Std.HashMap.ofList (file.constants.toList.map fun info => (info.name, info))
  let lines := lines file
  let names := file.constants.map (·.name)
  let written := (names.filter lines.contains).qsort (lines.getD · 0 < lines.getD · 0)
  let theorems := written.filter (own[·]? matches some (.thmInfo _))
  let assumed := assumptions (fun name => own[name]? <|> imported.find? name) (written ++ names)
  -- Lean's kernel checks every declaration, on top of the file's imports alone.
  let objection ← try
      if assumed.isEmpty then discard (imported.replay own)
      pure none
    catch objection => pure (some (toString objection))
  return Json.mkObj [
    ("theorems", toJson (theorems.map shown)),
    ("assumed", toJson (assumed.map fun (user, name) => (shown user, shown name))),
    ("objection", toJson objection)]

end Judge

/-- Print a report on each `.olean` file. -/
def main (files : List String) : IO Unit := do
  initSearchPath (← findSysroot)
  for file in files do IO.println (← Judge.report file).compress
