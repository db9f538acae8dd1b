"""The search for an eventually constant expression that is Boolean equivalent to a query.

`express` is the entry. `normal_form` collects the query's ReLUs, and `windows` clamps those that
are left, with `bounds`. Each step becomes a lemma through `derivation`, which uses `simplex`.
"""
