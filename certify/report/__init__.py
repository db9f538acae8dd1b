"""Verified certificates as proofs that a person can read. Nothing here decides a verdict."""
