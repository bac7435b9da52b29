"""The error that the command line turns into exit status 2."""


class UsageError(Exception):
    """The call was wrong, or nothing could be checked. The message gives the cause and the next step."""
