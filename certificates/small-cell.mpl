# It accepts O where E* does, but only if one u_i is within 10^-6 above 3/10 and the other
# within 10^-6 above 7/25. The verdict flips across u1 + u2 = alpha in those two cells alone.
z = 2*agg(P) - agg(1) + 1
o = trrelu(3 - agg(P))    # for large N: 1 on O, 0 elsewhere
w = 1 - o                 # 1 on the four W classes
side = 2*P - 1 + o        # +1 on W+, -1 on W-, 0 on O
high = trrelu(agg(side) - 0.3*agg(w)) - trrelu(agg(side) - 0.300001*agg(w))
low = trrelu(agg(side) - 0.28*agg(w)) - trrelu(agg(side) - 0.280001*agg(w))
bool(agg(relu(z)) - agg(1) + 4) + trrelu(agg(high)) + trrelu(agg(low)) - 2
