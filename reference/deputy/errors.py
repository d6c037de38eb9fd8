class DeputyError(Exception):
    """A problem that the user or the model can act on. It is shown as a message, not a trace."""


class Stopped(DeputyError):
    """A child has reached one of its limits."""


def describe(error: BaseException) -> str:
    return str(error) if isinstance(error, DeputyError) else repr(error)
