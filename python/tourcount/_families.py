"""A table of any graphs, which a function makes from n."""

import os
import time
from collections.abc import Callable
from typing import Any

from ._errors import attach, unwanted
from ._keywords import check_names
from ._native import call
from ._values import integer, is_finite

# These keywords choose the boards, or need to know what the terms are called.
NOT_WITH_A_FUNCTION = ["square", "step", "product", "strip", "format", "output"]


def table_of(
    subject_of: Callable[[int], Any],
    each: Callable[[int, Any], object] | None,
    keywords: dict[str, Any],
    **more: object,
) -> dict[int, Any]:
    """Counts each term by itself. `more` are the arguments that `table` names."""
    check_names("table", keywords)
    keywords = keywords | more
    for name in NOT_WITH_A_FUNCTION:
        if keywords.pop(name, None) not in (None, False):
            raise ValueError(f"`{name}` does not go with a table of a function; drop it")
    if each is not None and not callable(each):
        raise unwanted("each", "a function", each)
    span = _span(keywords.pop("from_", None), keywords.pop("to", None))
    timeout: Any = keywords.get("timeout")
    checkpoint = keywords.get("checkpoint")
    began = time.monotonic()
    terms: dict[int, Any] = {}
    try:
        for n in span:
            if terms and timeout is not None and is_finite(timeout):
                keywords["timeout"] = max(0.0, float(timeout) - (time.monotonic() - began))
            if isinstance(checkpoint, str | os.PathLike):
                keywords["checkpoint"] = os.path.join(checkpoint, str(n))
            subject = subject_of(n)
            if subject is None:
                raise ValueError(f"the function gives None for n = {n}; return a board or a graph")
            terms[n] = call("count", {}, subject=subject, **keywords)
            if each is not None:
                each(n, terms[n])
    except BaseException as error:
        attach(error, terms)
        raise
    return terms


def _span(from_: object, to: object) -> range:
    if to is None:
        raise ValueError("say where the table ends, as in `to=12`")
    first = 1 if from_ is None else integer(from_)
    last = integer(to)
    if first is None:
        raise unwanted("from_", "an integer", from_)
    if last is None:
        raise unwanted("to", "an integer", to)
    if first > last:
        raise ValueError(f"`from_={first}` is above `to={last}`, so the table is empty")
    return range(first, last + 1)
