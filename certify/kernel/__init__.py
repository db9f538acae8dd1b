"""The trusted checker of docs/format.md. It imports nothing else of certify.

`verdict` is the entry, and each kind has a folder or a file. docs/trust.md says which files each
verdict runs. Copied out alone, the kernel runs as `python -m kernel CERT...`.
"""
