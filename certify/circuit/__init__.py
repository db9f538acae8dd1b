"""A network as gates, whether it came from torch, an expression or a list of layers.

gates       a circuit, whose shape is the architecture
piecewise   arithmetic on activations, and torch's own as data
layers      the gates of a list of layers, or of an expression
fusion      the gates with their weights, as an expression
refusals    why a network has no gates, or no expression
"""
