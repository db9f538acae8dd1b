# Inexpressible like E*, but its wall 48*(u1^2 + u2^2) = 25*alpha^2 holds no rational point.
z = 2*agg(P) - agg(1) + 1
48*agg(relu(agg(z))) - 25*agg(agg(1))
