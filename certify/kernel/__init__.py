"""The trusted checker of docs/format.md. It imports nothing else of certify.

Read it in this order: errors, family, reader, expression; then bounds, walls, lemmas, cells,
piecewise, induction and locality for Lemma 8.1; refutation and separation for the other two
kinds; then verdict. budget and solver can only withhold a verdict of "verified".
Copied out alone, it runs as `python -m kernel CERT...`.
"""
