"""The package's exceptions."""


class Error(Exception):
    """A call failed. The text names the cause."""

    __module__ = "graphcomm"


class ArgumentError(Error, TypeError, ValueError):
    """An argument has the wrong type, dtype, shape, stride or value, so the library never ran."""

    __module__ = "graphcomm"
