"""`certify prove`: the induction of Lemma 8.1, written as a certificate."""
