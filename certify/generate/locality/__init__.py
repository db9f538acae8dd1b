"""Locality certificates: Lemma 8.1 on every cell, for the paper's family.

The induction, in reading order:

    prove           the command, and why there may be no certificate
    induction       the cases of Lemma 8.1, and the walk through the steps
    vectors         class-vectors that differ from cell to cell, and Definition 6.2
    signs           the signs that the activation case consults, and what joins 𝒫
    writer          the certificate's body

The cells:

    cells           the tree that the walls split
    walls           the polynomials, their mirror images, and the bounds that they put on u
    elimination     sign lemmas for separated walls, by removing u
    unseparated     sign lemmas for the others, by their roots or by a search over boxes
    points          a rational point in each cell

Shortcuts, each tested equal to the induction:

    powers          a run of ◇ at once
    leading_terms   a step's highest power of N alone, as integer matrices, and its signs
    wide            the derivation by leading terms, for networks and long sums
"""
