/-! # Examples that can be judged

Lean forgets an `example` once it has read it. `certify lean` adds this import to a file, so that
each is kept as a definition, under a name that nothing can cite. -/

macro_rules
  | `($modifiers:declModifiers example $signature:optDeclSig $value:declVal) =>
    `(set_option warn.classDefReducibility false in
      $modifiers:declModifiers def «example» $signature:optDeclSig $value:declVal)
