class DeputyError(Exception):
    """A problem that the user or the model can act on. It is shown as a message, not a trace."""


def describe(error: BaseException) -> str:
    return str(error) if isinstance(error, DeputyError) else repr(error)
