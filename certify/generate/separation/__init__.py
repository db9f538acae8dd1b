"""Separation certificates: a wall that mentions u1 and u2, across which the verdict flips.

In reading order:

    separate     the command, and the certificate's body
    hub_families the families to try after the paper's
    hub_search   which of them are worth a sweep
    wall         what is found
    at_point     the cases of Lemma 8.1 on the cell of one point, in any family
    sweep        the search, line by line
    hint         where it looks first
    projection   where walls cut a line, and the resultants that say which line is next
    box          the box about the crossing, on which all other signs are clear
"""
