"""Sentences and formulas as plain text, as HTML with MathML, and as LaTeX."""
