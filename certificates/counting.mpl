# How many of u1 and u2 are above 3/10? On O this expression counts them.
z = 2*agg(P) - agg(1) + 1
agg(trrelu(z - 3/10*agg(1)))
