"""From an exported torch program to an expression. It needs no torch."""
