"""Training networks with exact weights. Floats guide the search, and decide nothing reported."""
