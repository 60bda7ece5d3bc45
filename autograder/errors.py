"""The one error that a user is meant to read."""


class UserError(Exception):
    """The command cannot do its job. The text is one line: the cause, then the next step."""
