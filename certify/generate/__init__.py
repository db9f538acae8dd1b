"""The programs that look for certificates. Nothing here is trusted: the kernel checks the results.

`locality` walks the induction of Lemma 8.1 on every cell, `separation` looks for a wall that no
local vector can follow, and `refutation` for a graph on which an expression misses its target.
`indistinguishable` finds pairs that no message passing tells apart, for `decide`.
Each has a reading order in its `__init__.py`. The loose modules hold what they share.
"""
