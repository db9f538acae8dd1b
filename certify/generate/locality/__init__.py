"""Locality certificates: Lemma 8.1 on every cell, for the paper's family.

The induction, in reading order:

    prove           the command
    induction       the cases of Lemma 8.1: base, linear, aggregation, activation
    vectors         class-vectors that differ from cell to cell, and Definition 6.2
    signs           the signs that the activation case consults, and what joins 𝒫
    derivation      the induction, one step after another
    not_local       why there is no certificate; `first_break` tells `screen` the step alone
    writer          the certificate's body; `cell_lists` writes its cases

The cells:

    cases           values that depend on the cell
    cells           the tree that the walls split; `order` keeps it shallow
    walls           the polynomials, their mirror images, and the bounds that they put on u
    elimination     sign lemmas for separated walls, by removing u
    one_variable    sign lemmas for walls in one variable, by their roots
    subdivision     sign lemmas for the others, by a search over boxes
    evidence        what these hand to the writer
    points          a rational point in each cell

Shortcuts, each tested equal to the induction:

    powers          a run of ◇ at once
    leading_terms   a step's highest power of N alone, as integer matrices
    leading_signs   the signs of such a term, for many cases and units at once
    wide            the derivation by leading terms, for networks and long sums
    choice          which expressions take it
    sizes           whether its certificate states the vectors, or leaves them to be derived
"""
