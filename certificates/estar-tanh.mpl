# E⋆ with a smooth, saturating stand-in for its ReLU, which follows it while z is small.
# It has no exact values, so its refutation is one by balls.
z = 2*agg(P) - agg(1) + 1
agg(100*tanh(softplus(sqrt(50)*z)/sqrt(50)/100)) - agg(1) + 4 - 1/2
