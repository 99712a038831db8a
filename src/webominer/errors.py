"""Failures that a user can act on. The message names the cause and, where it can, the fix."""


class WebominerError(Exception):
    """Bad input or a failed step. A command prints it and exits with 1."""


class UsageError(WebominerError, ValueError):
    """A wrong call. A command prints it and exits with 2."""


class LimitError(WebominerError):
    """Input past one of the stated limits."""
