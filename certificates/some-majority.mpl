# Some neighbour has more neighbours with P than without. Each term of the sum can be clamped.
agg(relu(agg(P) - agg(1 - P)))
