"""Prints the licence notices of the crates that are compiled into the program and the wheel.

After a change to the dependencies, run

    python3 .ci/notices.py > python/LICENSE-THIRD-PARTY
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

TARGETS = ["x86_64-unknown-linux-gnu", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"]
NOTICE = re.compile(r"licen[sc]e|copying|copyright|notice", re.IGNORECASE)
RULE = "=" * 100
PREAMBLE = """\
The tourcount program and its Python package contain Rust's standard library, which is under the MIT
or the Apache 2.0 licence and copyright of The Rust Project Contributors. They also contain the
crates below, each of which is followed by its own notices."""


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], encoding="utf-8")


def linked_crates() -> list[Any]:
    """Macros and build scripts run at compile time, and are not shipped."""
    tree = cargo(
        "tree",
        "--workspace",
        "--edges=normal,no-proc-macro",
        "--prefix=none",
        *(f"--target={target}" for target in TARGETS),
    )
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    crates = json.loads(cargo("metadata", "--format-version=1"))["packages"]
    return [
        it
        for it in crates
        if it["source"] and (it["name"], f"v{it['version']}") in linked
    ]


def notices(crate: Any) -> list[str]:
    """Where a crate offers the MIT licence in place of the far longer Apache one, we take that."""
    folder = Path(crate["manifest_path"]).parent
    files = sorted(
        path for path in folder.iterdir() if NOTICE.match(path.name) and path.is_file()
    )
    offers_mit = re.search("(OR |/)MIT|MIT( OR|/)", crate["license"])
    if offers_mit and any("MIT" in file.name.upper() for file in files):
        files = [file for file in files if "APACHE" not in file.name.upper()]
    if not files:
        authors = ", ".join(re.sub(" *<.*>", "", author) for author in crate["authors"])
        return [f"Licensed under {crate['license']} by {authors or 'its authors'}."]
    return [file.read_text(encoding="utf-8").strip("\n") for file in files]


def main() -> None:
    # A text is printed once, however its lines are broken.
    texts: dict[str, str] = {}
    users: dict[str, set[str]] = defaultdict(set)
    for crate in sorted(
        linked_crates(), key=lambda crate: (crate["name"], crate["version"])
    ):
        for text in notices(crate):
            words = " ".join(text.split())
            texts.setdefault(words, text)
            users[words].add(crate["name"])
    sections = [
        f"{RULE}\n{', '.join(sorted(users[it]))}\n\n{texts[it]}" for it in texts
    ]
    sys.stdout.buffer.write(("\n\n".join([PREAMBLE, *sections]) + "\n").encode())


if __name__ == "__main__":
    main()
