# On average, a neighbour's degree is more than one above 3. A degree is never negative, so no ReLU is needed.
agg(relu(agg(1) - 3)) - agg(1)
