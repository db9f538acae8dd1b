# E⋆ with any weights, and any eventually constant activation in place of ReLU.
# No choice of them leaves a u on O, so none computes E⋆ (Theorem 3.2).
real a, b, c, v, w
activation σ
z = a*agg(P) + b*agg(1) + c
v*agg(σ(z)) + w*agg(1) + sqrt(2)
