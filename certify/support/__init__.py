"""Errors, limits, files, progress and workers: what every command needs."""
