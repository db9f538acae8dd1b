# E* with abs in place of ReLU.
z = 2*agg(P) - agg(1) + 1
agg(abs(z) + z)/2 - agg(1) + 4
