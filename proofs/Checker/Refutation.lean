import Checker.Evaluate

/-! # Checking a refutation certificate, by exact evaluation on the quotient of G_N(θ) -/

namespace Checker

open Paper

def checkValue (e : Expression) (w : Witness) (stated : Rat) : Check Unit := do
  let P : Parameters := .of (.const w.n) (.const w.θ.u₁) (.const w.θ.u₂) (.const w.θ.α)
  let values ← evaluateSteps e P w.n #[] (e.last + 1)
  ensure (values.get e.last .O == [.const stated]) "the stated value is not its value on O"

def checkWitness (c : Refutation) (w : Witness) : Check Unit := do
  ensure (inTheta w.θ) "θ is not in Θ"
  ensure (1 ≤ w.n && [w.n * w.θ.u₁, w.n * w.θ.u₂, 2 * w.n * w.θ.α].all fun r : Rat => r.den == 1)
    "N is not admissible"
  within "expression" (checkValue c.expression w w.value)
  within "target" (checkValue c.target w w.target)

def checkPair (c : Refutation) (minus plus : Witness) : Check Unit := do
  within "minus" (checkWitness c minus)
  within "plus" (checkWitness c plus)
  ensure (minus.n == plus.n && minus.θ.α == plus.θ.α) "the two differ in N or in alpha"
  ensure (minus.value == plus.value) "the expression takes two values"
  ensure (minus.target ≤ 0 && 0 < plus.target) "the target is not positive on plus alone"

def checkRefutation (c : Refutation) : Check Unit := do
  within "graph" (checkWitness c c.graph)
  ensure (decide (0 < c.graph.value) != decide (0 < c.graph.target)) "graph: the two verdicts agree"
  each c.pair.toList fun (minus, plus) => within "pair" (checkPair c minus plus)

end Checker
