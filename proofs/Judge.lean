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
def assumptions (env : Environment) (declarations : Array Name) : Array (Name × Name) := Id.run do
  let mut seen : NameHashSet := {}
  let mut found := #[]
  for declaration in declarations do
    let mut waiting := #[declaration]
    while !waiting.isEmpty do
      let name := waiting.back!
      waiting := waiting.pop
      if seen.contains name then continue
      seen := seen.insert name
      let some info := env.find? name | continue
      if isAssumed info then found := found.push (declaration, name)
      waiting := waiting ++ info.getUsedConstantsAsSet.toArray
  return found

/-- Lean's kernel checks every declaration, on top of the file's imports alone. -/
def kernelObjection (file : ModuleData) : IO (Option String) := do
  let imported ← importModules file.imports {}
  let declarations := file.constants.foldl (fun all info => all.insert info.name info) {}
  try
    discard (imported.replay declarations)
    return none
  catch objection => return toString objection

def report (module : Name) : IO Json := do
  let env ← importModules #[{ module }] {}
  let some index := env.getModuleIdx? module | throw (.userError s!"{module} is not compiled")
  let file := env.header.moduleData[index.toNat]!
  -- Lemmas that Lean generates, such as those of an inductive type, have no place in the text.
  let line (name : Name) := (declRangeExt.find? (level := .server) env name).map (·.range.pos.line)
  let written := (file.constNames.filter (line · |>.isSome)).qsort fun a b =>
    (line a).getD 0 < (line b).getD 0
  let theorems := written.filter fun name => env.find? name matches some (.thmInfo _)
  let assumed := assumptions env (written ++ file.constNames)
  return Json.mkObj [
    ("theorems", toJson (theorems.map shown)),
    ("assumed", toJson (assumed.map fun (user, name) => (shown user, shown name))),
    ("objection", toJson (← if assumed.isEmpty then kernelObjection file else pure none))]

end Judge

/-- Print the report on the module `Judged`, which is compiled in this folder. -/
def main (folders : List String) : IO Unit := do
  initSearchPath (← findSysroot) (folders.map (⟨·⟩))
  IO.println (← Judge.report `Judged).compress
