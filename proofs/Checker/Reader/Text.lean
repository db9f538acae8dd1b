import Checker.Polynomial
import Checker.Reader.Json

/-! # Text inside strings: numbers, polynomials, matrix rows and cell lists -/

namespace Checker.Read

def pieces (s : String) (separator : Char) : List String := (s.split separator).toStringList

def natural (s : String) : Check Nat := do
  expect (!s.isEmpty && s.all Char.isDigit && (s == "0" || !s.startsWith '0'))
    "expected a natural number without leading zeros"
  expect (s.utf8ByteSize ≤ Limit.digits) s!"a number has more than {Limit.digits} digits"
  return digitsValue s.toUTF8 0 s.utf8ByteSize

def integer (s : String) : Check Int := do
  if !s.startsWith '-' then return ← natural s
  let n ← natural (s.drop 1).toString
  expect (n != 0) "a zero has a minus sign"
  return -n

def number (s : String) : Check Rat := do
  match pieces s '/' with
  | [n] => return (← integer n)
  | [n, d] =>
    let d ← natural d
    let r := mkRat (← integer n) d
    expect (1 < d && r.den == d) "a fraction is not in lowest terms"
    return r
  | _ => refuse "expected a number"

/-- Take the power of `name`, if there is one, from the front of a term's factors. -/
def power (name : String) : StateT (List String) Check Nat := fun
  | [] => return (0, [])
  | factor :: rest => do
    if factor == name then return (1, rest)
    let [base, k] := pieces factor '^' | return (0, factor :: rest)
    if base != name then return (0, factor :: rest)
    let k ← natural k
    expect (2 ≤ k && k ≤ Limit.exponent) s!"an exponent is not between 2 and {Limit.exponent}"
    return (k, rest)

def term (negative : Bool) (s : String) : Check (Rat × Monomial) := do
  let factors := pieces s '*'
  let (c, powers) ← if s.startsWith Char.isDigit
    then pure (← number (factors.headD ""), factors.tail) else pure (1, factors)
  expect (c != 0) "a term is zero"
  let monomial := return Monomial.mk (← power "N") (← power "u1") (← power "u2") (← power "alpha")
  let (m, left) ← StateT.run monomial powers
  expect left.isEmpty "expected a term: a number, N, u1, u2 and alpha, in this order"
  return (if negative then -c else c, m)

def terms (read : Polynomial) : List String → Check Polynomial
  | [] => return read
  | "+" :: t :: rest => do terms ((← term false t) :: read) rest
  | "-" :: t :: rest => do terms ((← term true t) :: read) rest
  | _ => refuse "expected terms joined by ` + ` or ` - `"

def polynomial (s : String) : Check Polynomial := do
  if s == "0" then return []
  let words :=
    if s.startsWith '-' then "-" :: pieces (s.drop 1).toString ' ' else "+" :: pieces s ' '
  let p := (← terms [] words).mergeSort fun a b => !b.2.above a.2
  expect ((p.zip p.tail).all fun (a, b) => a.2 != b.2) "a monomial occurs twice"
  return p

def row (s : String) : Check Row := do
  let d :: "/" :: entries := (pieces s ' ').reverse
    | refuse "expected integers, ` / ` and a denominator"
  let d ← natural d
  let numerators ← entries.reverse.mapM integer
  expect (d != 0 && numerators.foldl (fun g n => if g == 1 then 1 else g.gcd n.natAbs) d == 1)
    "a row is not in lowest terms"
  return ⟨numerators, d⟩

def cellList (s : String) : Check (List (Nat × Nat)) :=
  (pieces s ',').mapM fun item => do
    match ← (pieces item '-').mapM natural with
    | [cell] => return (cell, cell)
    | [first, last] => expect (first < last) "a range does not increase"; return (first, last)
    | _ => refuse "expected a cell number or a range"

end Checker.Read

namespace Checker.Json

def toRat (json : Json) : Check Rat := json.toText >>= Read.number

def toPolynomial (json : Json) : Check Polynomial := json.toText >>= Read.polynomial

end Checker.Json
