"""An expression's exact values: on quotients, as polynomials in N, and on real graphs."""
