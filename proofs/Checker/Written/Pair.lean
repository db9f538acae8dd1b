import Checker.Kinds.Pair.Sound

/-! # The claim of an indistinguishable pair, as a reader writes it -/

namespace Checker.Pair

open Paper Beyond

variable {K : Type} [ArchimedeanField K] {c : Pair}

/-- That every network of the certificate's depth has the property. -/
def everyNetwork (c : Pair) (property : ∀ d, Query K d → Prop) : Prop :=
  match c.layers with
  | none => ∀ d l (f : Query K d), MessagePassing c.total l f → property d f
  | some l => ∀ d (f : Query K d), MessagePassing c.total l f → property d f

def claim (c : Pair) (K : Type) [ArchimedeanField K] : Prop :=
  match c.pattern, c.layers, c.total, c.nodes with
  | some p, none, true, _ => Undetectable K p.graph.graph
  | _, _, _, some (a, b) =>
    ∃ (v : Fin c.first.nodes) (w : Fin c.second.nodes), v.val = a ∧ w.val = b ∧
      c.everyNetwork (K := K) fun _ f => f c.first.graph c.first.γ v = f c.second.graph c.second.γ w
  | _, _, false, none => True
  | _, _, true, none => c.everyNetwork (K := K) fun _ f =>
    (c.first.graph.nodes.map (f c.first.graph c.first.γ)).Perm
      (c.second.graph.nodes.map (f c.second.graph c.second.γ))

omit [ArchimedeanField K] in
theorem everyNetwork_of {property : ∀ d, Query K d → Prop}
    (h : ∀ d f, c.Covers f → property d f) : c.everyNetwork property := by
  unfold everyNetwork
  split
  · exact fun d l f network => h d f ⟨l, .inl ‹_›, network⟩
  · exact fun d f network => h d f ⟨_, .inr ‹_›, network⟩

theorem claim_holds (ok : (checkIndistinguishable c).isOk) : c.claim K := by
  obtain ⟨_, ok⟩ := ok_of_isOk ok
  have holds := indistinguishable_holds (K := K) ok
  unfold claim
  split
  · exact holds.pattern _ ‹_› ‹_› ‹_›
  · obtain ⟨v, w, first, second, same, _⟩ := holds.nodes _ _ ‹_›
    exact ⟨v, w, first, second, everyNetwork_of same⟩
  · trivial
  · exact everyNetwork_of (holds.graphs ‹_›)

end Checker.Pair
