"""The audit: the paper's statements one by one, findings on it, and negative controls."""
