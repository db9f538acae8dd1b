# Four tests on each track, whose walls cross as alpha varies: two straight and two curved.
# On O the value is 4N*alpha plus the number of tests that u1 and u2 pass.
o = trrelu(3 - agg(P))    # for large N: 1 on O, 0 elsewhere
w = 1 - o                 # 1 on the four W classes
side = 2*P - 1 + o        # +1 on W+, -1 on W-, 0 on O

# On W+ these grow as 4N^2 times u^2, 1, alpha and alpha^2.
square = agg(agg(side))
unit = agg(agg(w))
tilt = total(agg(o))
bend = agg(agg(agg(o))) - tilt - unit

rising = trrelu(agg(side + 0.42*w - 0.44*agg(o)))                  # u > 0.44 alpha + 0.02
falling = trrelu(agg(side - 0.885*w + 0.37*agg(o)))                # u > 0.515 - 0.37 alpha
bowl = trrelu(square - 5*bend + 6*tilt - 1.868*unit)               # u^2 > 0.068 + 5 (alpha - 0.6)^2
dome = trrelu(square + 4*bend - 4.52*tilt + 1.1709*unit)           # u^2 > 0.106 - 4 (alpha - 0.565)^2
agg(rising + falling + bowl + dome)
