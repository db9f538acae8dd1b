import Checker.Kinds.Equivalence.Forms

/-! # Checking an equivalence certificate: linear arithmetic at a node, and two rules for sums -/

namespace Checker

/-- A list of inequalities: of a claim one holds, and of facts all do. -/
abbrev Inequalities := List Inequality

def Inequality.negated (h : Inequality) : Inequality := ⟨!h.strict, h.form.neg⟩

def isZero (x : Form) : Inequalities := [⟨false, x⟩, ⟨false, x.neg⟩]

def earlierClaim (claims : List Inequalities) (number : Nat) : Check Inequalities :=
  match claims[number]? with
  | some claim => return claim
  | none => reject "a lemma cites only earlier ones"

/-! ## Arithmetic -/

/-- What is known of `result` on a piece, if that is affine. -/
def onPiece (result x : Form) (p : List Rat) : Inequalities :=
  if p.length ≤ 2 then isZero (result.sub ((Form.const (p.getD 0 0)).add (x.scale (p.getD 1 0))))
  else []

/-- The pieces and the breakpoints, from left to right. `after` places x past the last one seen. -/
def Activation.alternatives (result x : Form) (after : Inequalities) :
    Activation → List Inequalities
  | tail p => [after ++ onPiece result x p]
  | cut p b v rest =>
    let above := x.sub (.const b)
    (after ++ ⟨true, above.neg⟩ :: onPiece result x p) ::
      (isZero above ++ isZero (result.sub (.const v))) :: rest.alternatives result x [⟨true, above⟩]

/-- Σ multiplier·fact, which is strict if one of the facts is. -/
def combine (facts : Inequalities) : List (Rat × Nat) → Check Inequality
  | [] => return ⟨false, []⟩
  | (multiplier, number) :: rest => do
    let some fact := facts[number]? | reject "no such fact"
    ensure (0 < multiplier) "a multiplier is not positive"
    let sum ← combine facts rest
    return ⟨fact.strict || sum.strict, (fact.form.scale multiplier).add sum.form⟩

/-- Where the facts hold, so does one of the lists that this gives. -/
def Argument.alternatives (atoms : Atoms) (wholes : List Bool) (claims : List Inequalities)
    (facts : Inequalities) : Argument → Check (List Inequalities)
  | lemma number => return (← earlierClaim claims number).map ([·])
  | feature atom => do
    let some (.feature _) := atoms[atom]? | reject "the atom is not a feature"
    return [[⟨false, .alone atom⟩, ⟨false, (Form.const 1).sub (.alone atom)⟩]]
  | integer form => do
    ensure (form.whole wholes) "the form is not an integer"
    return [[⟨false, form.neg⟩], [⟨false, form.sub (.const 1)⟩]]
  | pieces atom => do
    let some (.act σ x) := atoms[atom]? | reject "only an activation has pieces"
    return σ.alternatives (.alone atom) x []
  | combine terms => do
    let sum ← Checker.combine facts terms
    let some c := sum.form.constant? | reject "the facts do not add up to a constant"
    ensure (c < 0 || c == 0 && sum.strict) "the facts do not add up to a contradiction"
    return []

/-- Each of the cases must end in a contradiction. -/
def refuteCases (atoms : Atoms) (wholes : List Bool) (claims : List Inequalities) :
    List Argument → List Inequalities → Check Unit
  | [], cases => ensure cases.isEmpty "the evidence leaves a case open"
  | _ :: _, [] => reject "evidence is left over"
  | argument :: evidence, facts :: cases => do
    let more ← argument.alternatives atoms wholes claims facts
    refuteCases atoms wholes claims evidence (more.map (facts ++ ·) ++ cases)

/-! ## Sums -/

def Atoms.isMinusDegree (atoms : Atoms) : Form → Bool
  | [(c, atom)] => c == -1 && atoms[atom]? == some (.agg 0)
  | _ => false

/-- Forms of which one is ≥ 0 at each summand. A neighbour has a neighbour, so ◇1 > 0 there. -/
def ofSummands (atoms : Atoms) (claims : List Inequalities) (total : Bool) (number : Nat) :
    Check (List Form) := do
  let claim ← earlierClaim claims number
  ensure (claim.all (!·.strict)) "a sum cites a strict inequality"
  return (claim.map (·.form)).filter (total || !atoms.isMinusDegree ·)

def summedClaim (atoms : Atoms) (claims : List Inequalities) (total : Bool) (premise : Nat) :
    Option Nat → Check Inequalities
  | none => do
    let [h] ← ofSummands atoms claims total premise | reject "a sum needs h ≥ 0"
    return [⟨false, ← atoms.sum total h⟩]
  | some window => do
    let [full, h] ← ofSummands atoms claims total premise | reject "a window needs g ≥ M or h ≥ 0"
    let [g] ← ofSummands atoms claims total window | reject "a window needs g ≥ 0"
    let some height := (g.sub full).constant? | reject "the height of a window is not a constant"
    return [⟨false, (← atoms.sum total g).sub (.const height)⟩, ⟨false, ← atoms.sum total h⟩]

/-! ## The whole certificate -/

def checkClaims (atoms : Atoms) (wholes : List Bool) (claims : List Inequalities) :
    List (Inequalities × Derivation) → Check Unit
  | [] => return
  | (claim, rule) :: rest => do
    within s!"lemma {claims.length}" <| match rule with
      | .arithmetic evidence => refuteCases atoms wholes claims evidence [claim.map (·.negated)]
      | .sum total premise window => do
        ensure (claim == (← summedClaim atoms claims total premise window))
          "that is not the sum's claim"
    checkClaims atoms wholes (claims ++ [claim]) rest

/-- A walk that only looks at the activations. -/
def constantTails : Domain Unit where
  one := ()
  feature _ := return
  scale _ _ := ()
  add _ _ := ()
  agg _ := return
  total _ := return
  act σ _ := ensure (σ.first.length ≤ 1 && σ.last.length ≤ 1)
    "an activation is not eventually constant"
  watch _ := return

def checkDerivation (counting : Bool) (c : Equivalence) : Check Unit := do
  Atoms.check c.atoms
  checkClaims c.atoms (Atoms.wholes c.atoms counting) [] c.lemmas
  let q : Inequality := ⟨true, ← (Atoms.domain c.atoms).run c.expression⟩
  let e : Inequality := ⟨true, ← within "second expression" ((Atoms.domain c.atoms).run c.equivalent)⟩
  ensure ((c.lemmas.map (·.1)).drop (c.lemmas.length - 2) == [[q.negated, e], [e.negated, q]])
    "the last two lemmas do not say that the verdicts are equal"

def checkEquivalence (c : Equivalence) : Check Unit := do
  within "equivalent" (constantTails.run c.equivalent)
  checkDerivation false c

def checkAgreement (c : Equivalence) : Check Unit := checkDerivation true c

end Checker
