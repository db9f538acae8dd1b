"""Families of graphs G_N(θ), as values."""
