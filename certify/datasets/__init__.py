"""Exactly labelled graphs of a family, as a folder."""
