"""Fills in every generated part of the README and the manual, then builds the HTML site.

With --check it changes nothing that is committed, and fails if a page or chart is stale.
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def main() -> None:
    checking = "--check" in sys.argv[1:]
    pages = [
        ROOT / "README.md",
        *sorted((ROOT / "docs").glob("*.md")),
        ROOT / "examples/outside-docs/index.md",
    ]
    mode = ["--check", "--diff"] if checking else ["-r"]
    cog = [
        "cogapp",
        *mode,
        "--verbosity=1",
        "-U",
        "-I",
        "docs",
        "-p",
        "from parts import *",
        *pages,
    ]
    sphinx = ["sphinx", "-q", "-W", "-E", "-b", "html", "docs", "docs/_build/html"]
    environment = os.environ | {"CHECK_DOCS": "1" if checking else ""}
    for command in (cog, sphinx):
        if subprocess.run([sys.executable, "-m", *command], cwd=ROOT, env=environment).returncode:
            sys.exit("The docs are stale or broken: run python docs/build.py.")
    print("The site is in docs/_build/html.")


if __name__ == "__main__":
    main()
