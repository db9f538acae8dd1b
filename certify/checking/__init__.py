"""The only way to the kernel: verdicts, cross-checks, and what a verified claim holds."""
