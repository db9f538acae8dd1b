"""Pictures. Floats place their lines, and decide nothing that is stated."""
