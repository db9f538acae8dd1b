/-! # Verdicts other than "verified", and the limits that lead to them -/

namespace Checker

inductive Verdict where
  | rejected | malformed | undecided

structure Fault where
  verdict : Verdict
  reason : String

abbrev Check := Except Fault

variable {α : Type}

/-! These are macros to the compiler, so that a reason is put together only when it is needed. -/

@[macro_inline] def reject (reason : String) : Check α := .error ⟨.rejected, reason⟩

@[macro_inline] def refuse (reason : String) : Check α := .error ⟨.malformed, reason⟩

/-- A rule of the proof. -/
@[macro_inline] def ensure (holds : Bool) (reason : String) : Check Unit :=
  if holds then .ok () else .error ⟨.rejected, reason⟩

/-- A rule of syntax, or a limit. -/
@[macro_inline] def expect (holds : Bool) (reason : String) : Check Unit :=
  if holds then .ok () else .error ⟨.malformed, reason⟩

@[macro_inline] def when (applies : Bool) (check : Check Unit) : Check Unit :=
  bif applies then check else .ok ()

/-- Name the place in the reason of a fault. -/
@[macro_inline] def within (place : String) (check : Check α) : Check α :=
  match check with
  | .ok a => .ok a
  | .error fault => .error { fault with reason := place ++ ": " ++ fault.reason }

@[specialize] def each (items : List α) (check : α → Check Unit) : Check Unit :=
  match items with
  | [] => .ok ()
  | item :: rest => do check item; each rest check

def increasing [LT α] [DecidableLT α] (items : List α) : Bool :=
  (items.zip items.tail).all fun (a, b) => a < b

def Limit.bytes := 256 * 2 ^ 20
def Limit.steps := 1000000
def Limit.cells := 100000
def Limit.exponent := 500
def Limit.pieceDegree := 64
def Limit.digits := 100000
def Limit.nesting := 1000

def bits (r : Rat) : Nat := r.num.natAbs.log2 + r.den.log2 + 1

/-- A few bytes can ask for years of arithmetic. Give up before that many operations on numbers of
that many bits, where the greatest common divisor of w words costs about w√w. -/
def afford (operations bits : Nat) : Check Unit :=
  let words := bits / 64 + 8
  if operations * words * 2 ^ ((words.log2 + 1) / 2) ≤ 2 ^ 30 then .ok ()
  else .error ⟨.undecided, "the arithmetic is past this checker's work bound"⟩

end Checker
