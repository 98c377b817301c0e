"""The progress bar: HTML in a notebook, a line on a terminal, and elsewhere nothing."""

import html
import shutil
import sys
from datetime import timedelta
from typing import Any

# The characters in the bar, as on the command line.
WIDTH = 20


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


class Bar:
    """One piece of work, which has gone on for long enough to be shown."""

    def __init__(self) -> None:
        self._display: Any = None
        self._on_terminal = hasattr(sys.stderr, "isatty") and sys.stderr.isatty()

    def show(self, fraction: float | None, details: str | None, seconds: float) -> None:
        """Some work knows neither its fraction nor any details."""
        clock = f"[{timedelta(seconds=round(seconds))}]"
        text = f"{clock} {details}" if details else clock
        if _in_notebook():
            value = "" if fraction is None else f' value="{fraction:.3f}"'
            self._display_html(f"<progress{value}></progress> {html.escape(text)}", text)
        elif self._on_terminal:
            self._print(f"{'#' * int(WIDTH * (fraction or 0.0)):-<{WIDTH}} {text}")

    def clear(self) -> None:
        if self._display:
            self._display_html("", "")
        elif self._on_terminal:
            self._print("")

    def _display_html(self, markup: str, text: str) -> None:
        from IPython.display import display

        bundle = {"text/html": markup, "text/plain": text}
        if self._display:
            self._display.update(bundle, raw=True)
        else:
            self._display = display(bundle, raw=True, display_id=True)

    def _print(self, line: str) -> None:
        width = shutil.get_terminal_size().columns - 1
        print(f"\r{line:{width}.{width}}", end="\r", file=sys.stderr, flush=True)


def print_report(report: object) -> None:
    """What `stats=True` does."""
    print(report, file=sys.stderr)
