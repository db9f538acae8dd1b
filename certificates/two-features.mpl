# On average, a neighbour has a surplus of more than one P1 over P2 among its own neighbours.
agg(relu(agg(P1) - agg(P2))) - agg(1)
