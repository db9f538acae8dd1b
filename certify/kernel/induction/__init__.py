"""The cases of Lemma 8.1, and the arithmetic and the bounds that they use."""
