"""Separation certificates: a wall that mentions u1 and u2, at which the verdict flips.

In reading order:

    separate     the command, the families to try, and the certificate's body
    plans        families as trees of classes, and the random changes to them
    fragment     the plan that a one-layer sum needs, without search
    explore      the search among plans
    on_wall      a verdict that differs on a wall, not across it
    wall         what is found, with the box on which all other signs are clear
    at_point     the cases of Lemma 8.1 on the cell of one point, in any family
    sweep        the search, line by line, and the resultants that say which line is next
"""
