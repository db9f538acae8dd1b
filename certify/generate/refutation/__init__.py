"""`certify refute`: the search for a graph on which two expressions differ."""
