"""Real graphs: the family G_N(θ), graph files, and exact values node by node."""
