"""Separation certificates: a wall that mentions u1 and u2, across which the verdict flips.

In reading order:

    separate     the command, the families to try, and the certificate's body
    wall         what is found, with the box on which all other signs are clear
    at_point     the cases of Lemma 8.1 on the cell of one point, in any family
    sweep        the search, line by line, and the resultants that say which line is next
"""
