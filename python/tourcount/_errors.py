"""Exceptions, warnings and notes."""

import logging
import reprlib
import sys
import warnings
from types import FrameType

remark = logging.getLogger("tourcount").info
# Python shows this level even if logging is not set up.
notify = logging.getLogger("tourcount").warning


class ArgumentError(ValueError, TypeError):
    """An argument is not of the kind that its keyword takes, or there is no such keyword."""


class MissingFileError(FileNotFoundError, ValueError):
    """A graph's name is neither that of a file nor one that is built in."""


class LimitError(MemoryError, ValueError):
    """The question is beyond a limit on size, disk or time, and stays open."""


class CheckFailedError(RuntimeError):
    """Two computations of one number differ, so neither is reported."""


class ResultWarning(UserWarning):
    """The result rests on a guess about the input, or a part of it or a check is missing."""


def shown(value: object) -> str:
    """A value for a message, cut short if it is long."""
    try:
        return reprlib.repr(value)
    except ValueError:  # Python refuses to print the longest integers.
        return "this"


def unwanted(keyword: str, wanted: str, value: object) -> ArgumentError:
    """The error that says what a keyword takes in place of this value."""
    return ArgumentError(f"`{keyword}` takes {wanted}, not {shown(value)}")


def attach(error: BaseException, terms: object) -> None:
    """Hangs the finished terms of a table on the exception that ends it."""
    vars(error)["terms"] = terms
    if terms:
        error.add_note(
            "The finished terms are in this exception's attribute `terms`; at a prompt, that is"
            " sys.last_value.terms."
        )


def warn(message: str) -> None:
    """Warns from the line that called the package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level += 1
        frame = frame.f_back
    warnings.warn(message, ResultWarning, stacklevel=level)
