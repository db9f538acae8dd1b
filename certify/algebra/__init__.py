"""Exact numbers, matrices, polynomials and real roots."""
