# E⋆ as training leaves it: the unit is flipped and scaled, and the bias is a fraction. It accepts the same nodes.
unit = relu(2/3*agg(1) - 4/3*agg(P) - 2/3)
3/2*agg(unit) + 2*agg(agg(P)) - agg(agg(1)) + 11/3
