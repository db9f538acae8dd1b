"""Verified certificates as proofs that a person can read. Nothing here decides a verdict.

`explanation` is the way in. A module of `kinds` turns a verified claim into a `document`, whose
formulas are text (`math`, built by `notation` and `definitions`) and whose pictures are scenes
(`figures`). A module of `formats` writes the document or the scene.
"""
