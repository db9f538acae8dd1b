import Checker.Polynomial
import Checker.Reader.Span

/-! # Text inside strings: numbers, polynomials, matrix rows and cell lists -/

namespace Checker.Read

def natural (s : Span) : Check Nat := do
  expect (s.size != 0 && s.allDigits && (s.size == 1 || s.first != '0'))
    "expected a natural number without leading zeros"
  expect (s.size ≤ Limit.digits) s!"a number has more than {Limit.digits} digits"
  return digitsValue s.text s.start s.size

def integer (s : Span) : Check Int := do
  if s.first != '-' then return ← natural s
  let n ← natural s.rest
  expect (n != 0) "a zero has a minus sign"
  return -n

def number (s : Span) : Check Rat := do
  match s.pieces '/' with
  | [n] => return (← integer n)
  | [n, d] =>
    let d ← natural d
    let r := mkRat (← integer n) d
    expect (1 < d && r.den == d) "a fraction is not in lowest terms"
    return r
  | _ => refuse "expected a number"

/-- Take the power of `name`, if there is one, from the front of a term's factors. -/
def power (name : String) : StateT (List Span) Check Nat := fun
  | [] => return (0, [])
  | factor :: rest => do
    if factor.is name then return (1, rest)
    let [base, k] := factor.pieces '^' | return (0, factor :: rest)
    if !base.is name then return (0, factor :: rest)
    let k ← natural k
    expect (2 ≤ k && k ≤ Limit.exponent) s!"an exponent is not between 2 and {Limit.exponent}"
    return (k, rest)

def term (negative : Bool) (s : Span) : Check (Rat × Monomial) := do
  let factors := s.pieces '*'
  let (c, powers) ← if s.first.isDigit
    then pure (← number (factors.headD s), factors.tail) else pure (1, factors)
  expect (c != 0) "a term is zero"
  let monomial := return Monomial.mk (← power "N") (← power "u1") (← power "u2") (← power "alpha")
  let (m, left) ← StateT.run monomial powers
  expect left.isEmpty "expected a term: a number, N, u1, u2 and alpha, in this order"
  return (if negative then -c else c, m)

def terms (read : Polynomial) : List Span → Check Polynomial
  | [] => return read
  | sign :: t :: rest => do
    expect (sign.is "+" || sign.is "-") "expected terms joined by ` + ` or ` - `"
    terms ((← term (sign.is "-") t) :: read) rest
  | [_] => refuse "expected terms joined by ` + ` or ` - `"

def polynomial (s : Span) : Check Polynomial := do
  if s.is "0" then return []
  let words := if s.first == '-' then .of "-" :: s.rest.pieces ' ' else .of "+" :: s.pieces ' '
  let p := (← terms [] words).mergeSort fun a b => !b.2.above a.2
  expect ((p.zip p.tail).all fun (a, b) => a.2 != b.2) "a monomial occurs twice"
  return p

def row (s : Span) : Check Row := do
  let shape := "expected integers, ` / ` and a denominator"
  let d :: slash :: entries := (s.pieces ' ').reverse | refuse shape
  expect (slash.is "/") shape
  let d ← natural d
  let numerators ← entries.reverse.mapM integer
  expect (d != 0 && numerators.foldl (fun g n => if g == 1 then 1 else g.gcd n.natAbs) d == 1)
    "a row is not in lowest terms"
  return ⟨numerators, d⟩

def cellList (s : Span) : Check (List (Nat × Nat)) :=
  (s.pieces ',').mapM fun item => do
    match ← (item.pieces '-').mapM natural with
    | [cell] => return (cell, cell)
    | [first, last] => expect (first < last) "a range does not increase"; return (first, last)
    | _ => refuse "expected a cell number or a range"

end Checker.Read

namespace Checker.Json

def toSpan (json : Json) : Check Span := .of <$> json.toText

def toRat (json : Json) : Check Rat := json.toSpan >>= Read.number

def toPolynomial (json : Json) : Check Polynomial := json.toSpan >>= Read.polynomial

end Checker.Json
