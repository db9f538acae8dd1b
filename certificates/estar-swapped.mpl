# E⋆ with P and 1 − P exchanged. The paper's family does not separate it; one with leaves does.
z = 2*agg(1 - P) - agg(1) + 1
agg(relu(z)) - agg(1) + 4
