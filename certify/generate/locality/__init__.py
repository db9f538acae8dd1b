"""Locality certificates: Lemma 8.1 on every cell, for the paper's family.

The induction, in reading order:

    prove           the command, and why there may be no certificate
    induction       the cases of Lemma 8.1, the signs they consult, and the walk through the steps
    vectors         class-vectors that differ from cell to cell, and Definition 6.2
    writer          the certificate's body, with a rational point in each cell
    symbolic        the lemma for all weights at once, without cells

The cells:

    cells           the tree that the walls split
    lemmas          sign lemmas, and how gaps that cover a variable's range give one
    walls           the polynomials, and sign lemmas for the separated ones, by removing u
    unseparated     sign lemmas for the others, by their roots or by a search over boxes

Shortcuts, each tested equal to the induction:

    leading_terms   a step's highest power of N alone, as integer matrices, and its signs
    wide            the derivation by leading terms, for networks and long sums
"""
