# The verdict differs on the wall u1 + u2 = alpha, and not across it.
agg(relu(2*agg(P) - agg(1) + 1)) - agg(1) + 4 == 0
