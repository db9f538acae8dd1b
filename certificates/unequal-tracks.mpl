# On the paper's tracks its two ReLUs cancel, so its family is built from their pieces.
R = agg(P)
B = agg(1 - P)
agg(relu(2*R - B + 2) - relu(2*B - R + 2) - 1) + 2
