"""Proofs that two expressions are Boolean equivalent. Each step is a lemma of a `derivation`.

`express` seeks an eventually constant equivalent, by `normal_form` and `bounds`.
`agree` takes two given expressions. Both leave it to `cases` to find a lemma's splits.
"""
