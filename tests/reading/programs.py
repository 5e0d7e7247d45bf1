"""Documents as LibreOffice and Chromium save them."""

import shutil
import subprocess

import pytest


def _run(program, *arguments):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    subprocess.run(
        [program, "--headless", *arguments], check=True, capture_output=True, timeout=240
    )


def converted(files, ending):
    """Files of one folder, each saved again by LibreOffice."""
    folder = files[0].parent / "libreoffice"
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    _run("soffice", profile, "--convert-to", ending, "--outdir", folder, *files)
    return [folder / f"{file.stem}.{ending}" for file in files]


def printed(page):
    """A web page as Chromium prints it, with the browser's own header and footer."""
    pdf = page.with_suffix(".chromium.pdf")
    offline = ("--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND")
    profile = f"--user-data-dir={page.parent / 'chromium'}"
    _run("chromium", "--no-sandbox", *offline, profile, f"--print-to-pdf={pdf}", page)
    return pdf
