"""What can go wrong outside the kernel, each with its exit status."""


class CertifyError(Exception):
    """The base of every error that is meant for users."""

    status = 70


class Rejected(CertifyError):
    """A certificate is wrong, or is about something else than was asked."""

    status = 1


class InputError(CertifyError):
    """Input that is unreadable, malformed or past a size limit."""

    status = 2


class NoClaim(CertifyError):
    """No certificate was found, or a budget was spent."""

    status = 3
