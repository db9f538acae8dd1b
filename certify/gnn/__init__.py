"""Graph networks: PyTorch import and export, screening, and data sets.

An import runs archive → interpreter → circuit → fusion, and none of these needs torch.
"""
