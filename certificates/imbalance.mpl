# On average, a neighbour has more than one neighbour too many of one colour.
agg(abs(agg(P) - agg(1 - P))) - agg(1)
