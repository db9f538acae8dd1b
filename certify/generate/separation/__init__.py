"""Separation certificates: a wall that mentions u1 and u2, at which the verdict flips.

In reading order:

    separate     the command, the search among plans, and the certificate's body
    plans        families as trees of classes, and the random changes to them
    fragment     the plan that a one-layer sum needs, without search
    wall         what is found, with the box on which all other signs are clear
    at_point     the cases of Lemma 8.1 at one point, in a cell or on a wall, in any family
    sweep        the search, line by line, and the resultants that say which line is next
"""
