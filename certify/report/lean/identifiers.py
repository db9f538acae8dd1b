"""Names from a certificate as identifiers of Lean, none of which hides one that we use."""

import re

_KEYWORDS = """
    Prop Sort StateRefT Type abbrev add_decl_doc assert_not_exists assert_not_imported at
    attribute axiom bif binder_predicate break builtin_cbv_simproc builtin_cbv_simproc_decl
    builtin_dsimproc builtin_dsimproc_decl builtin_grind_propagator builtin_initialize
    builtin_simproc builtin_simproc_decl by by_elab calc catch cbv_eval cbv_simproc
    cbv_simproc_decl class coinductive coinductive_fixpoint continue dbg_trace
    declare_bitwise_int_theorems declare_bitwise_uint_theorems declare_int_theorems
    declare_simp_like_tactic declare_syntax_cat declare_uint_theorems decreasing_by def
    deprecated_module deprecated_syntax deriving do docs_to_verso dsimproc dsimproc_decl elab
    elab_rules else end eval_prec eval_prio example exists export extends finally for forall
    from fun generalizing grind_annotated grind_pattern grind_propagator have haveI hiding idbg
    if import in include include_str inductive inductive_fixpoint inferInstanceAs infix infixl
    infixr init_grind_norm init_quot initialize instance leading_parser let letI let_delayed
    let_expr let_fun let_tmp local logNamedError logNamedErrorAt logNamedWarning
    logNamedWarningAt macro macro_rules match match_expr matches max_prec meta mod_cast mut
    mutual namespace nat_lit no_index nofun nomatch noncomputable nonrec norm_cast_add_elim
    notation omit opaque open partial partial_fixpoint postfix prefix private protected public
    recommended_spelling register_builtin_option register_error_explanation register_option
    register_parser_alias register_sym_dsimp register_sym_simp register_tactic_tag renaming
    repeat return run_cmd run_elab run_meta scoped seal section set_library_suggestions
    set_option show show_term show_term_elab simproc simproc_decl sorry structure suffices
    syntax tactic_alt tactic_extension tactic_name tactic_tag termination_by then theorem
    throwError throwErrorAt throwNamedError throwNamedErrorAt trailing_parser try unif_hint
    universe unless unlock_limits unsafe unseal until using variable where while with
    with_annotate_term with_weak_namespace without_expected_type
"""
KEYWORDS = frozenset(_KEYWORDS.split())
"""The words that Lean reserves after `import Checker.Written`."""

_OURS = """
    Claim claim certificate stated accepted expression target equivalent walls vector graph first
    second pattern K Checker Paper Beyond Classical Nat Fin List Bool true false Expr Point Class
    ArchimedeanField eStar relu trRelu bool sgn ClassVector SignAssignment AsymptoticallyLocalWith
    BooleanEquivalent EventuallyConstant FamilyGraph HubFamily HubClass HubGraph ListedGraph
    NeedsReLU Separated Criterion
"""
_PLAIN = re.compile("[A-Za-zα-κμ-ω][0-9A-Za-z_α-κμ-ω]*")


class Identifiers:
    """Hands out each identifier once."""

    def __init__(self) -> None:
        self._taken = {*KEYWORDS, *_OURS.split()}

    def fresh(self, word: str) -> str:
        """`word` is an identifier of Python, so it holds no quote, space or dot."""
        while word in self._taken:
            word += "_"
        self._taken.add(word)
        return word if _PLAIN.fullmatch(word) else f"«{word}»"
