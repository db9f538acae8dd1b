"""Certificates as theorems of Lean: `statements` writes a file, and `compiling` judges one.

The writing needs no trust. A reader reads the statement, and Lean's kernel checks it.
Every term must be, letter for letter, the one that proofs/Checker/Written/ computes.
"""
