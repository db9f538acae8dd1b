"""`python -m certify`."""

from certify.cli import program

if __name__ == "__main__":
    program()
