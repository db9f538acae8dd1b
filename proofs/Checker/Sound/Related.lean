/-! # Lists that are related entry by entry -/

namespace Checker

variable {α β : Type}

/-- Two lists of one length, related entry by entry. -/
inductive Related (R : α → β → Prop) : List α → List β → Prop
  | nil : Related R [] []
  | cons {a b as bs} : R a b → Related R as bs → Related R (a :: as) (b :: bs)

namespace Related

section

variable {R : α → β → Prop} {x x' : List α} {y y' : List β}

theorem append (h : Related R x y) (h' : Related R x' y') : Related R (x ++ x') (y ++ y') := by
  induction h with
  | nil => exact h'
  | cons head _ ih => exact ih.cons head

theorem flatMap {I : Type} {l : List I} {x : I → List α} {y : I → List β}
    (h : ∀ i ∈ l, Related R (x i) (y i)) : Related R (l.flatMap x) (l.flatMap y) := by
  induction l with
  | nil => exact nil
  | cons _ _ ih =>
    have ⟨head, tail⟩ := List.forall_mem_cons.mp h
    exact head.append (ih tail)

theorem same (l : List α) : Related Eq l l := by
  induction l with
  | nil => exact nil
  | cons _ _ ih => exact ih.cons rfl

end

variable {γ : Type} {R R' R'' : α → β → Prop} {x y : List α} {items : List β}

theorem map {R' : γ → β → Prop} {op : α → γ} (h : Related R x items)
    (imp : ∀ a, ∀ b ∈ items, R a b → R' (op a) b) : Related R' (x.map op) items := by
  induction h with
  | nil => exact nil
  | cons head _ ih => exact cons (imp _ _ (.head _) head) (ih fun a b mem => imp a b (.tail _ mem))

theorem mono (h : Related R x items) (imp : ∀ a, ∀ b ∈ items, R a b → R' a b) : Related R' x items :=
  List.map_id x ▸ h.map (op := id) imp

theorem zipWith {op : α → α → α} (hx : Related R x items) (hy : Related R' y items)
    (imp : ∀ a a' b, R a b → R' a' b → R'' (op a a') b) :
    Related R'' (List.zipWith op x y) items := by
  induction hx generalizing y with
  | nil => exact nil
  | cons head _ ih => cases hy with | cons other rest => exact cons (imp _ _ _ head other) (ih rest)

theorem of_forall {op : β → α} (h : ∀ b, R (op b) b) : Related R (items.map op) items := by
  induction items with
  | nil => exact nil
  | cons b _ ih => exact cons (h b) ih

theorem of_map_eq {f : α → γ} {g : β → γ} (same : x.map f = items.map g) :
    Related (fun a b => f a = g b) x items := by
  induction x generalizing items <;> cases items <;> simp at same
  · exact nil
  · rename_i ih _ _
    exact cons same.1 (ih same.2)

theorem map_right {op : γ → β} {items : List γ} (h : Related (fun a c => R a (op c)) x items) :
    Related R x (items.map op) := by
  induction h with
  | nil => exact nil
  | cons head _ ih => exact cons head ih

theorem exists_left (h : Related R x items) : ∀ b ∈ items, ∃ a, R a b := by
  induction h with
  | nil => nofun
  | cons head _ ih => exact List.forall_mem_cons.mpr ⟨⟨_, head⟩, ih⟩

theorem get (h : Related R x items) {i : Nat} {b} (found : items[i]? = some b) (default : α) :
    R (x.getD i default) b := by
  induction h generalizing i with
  | nil => cases found
  | cons head _ ih =>
    cases i with
    | zero => cases found; exact head
    | succ i => exact ih found

theorem of_get (default : α) (length : x.length = items.length)
    (h : ∀ i b, items[i]? = some b → R (x.getD i default) b) : Related R x items := by
  induction items generalizing x with
  | nil => exact List.length_eq_zero_iff.mp length ▸ nil
  | cons b items ih =>
    match x, length with
    | _ :: _, length => exact cons (h 0 b rfl) (ih (Nat.succ.inj length) fun i => h (i + 1))

end Related

end Checker
