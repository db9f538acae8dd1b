"""The trusted checker of docs/format.md. It imports nothing else of certify.

The mathematics behind a locality verdict is in these files, in reading order: paper_family, rules
(the cases of Lemma 8.1), walls, cells, bounds, lemmas, signs, locality. `kinds` lists the other
kinds, and `verdict` is the entry. docs/trust.md says what each of the remaining files is for.
Copied out alone, the kernel runs as `python -m kernel CERT...`.
"""
