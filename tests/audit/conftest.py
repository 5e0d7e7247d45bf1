import pytest

from warodds import InputError, audit_files


@pytest.fixture
def audit(write):
    """Audits a text as the file log.csv."""
    return lambda text, **options: audit_files(write("log.csv", text), **options)


@pytest.fixture
def asked(audit):
    """What an audit of a text leaves open, whether or not any row can be read."""

    def problems(text, **options):
        try:
            return " ".join(audit(text, **options).problems)
        except InputError as error:
            return str(error)

    return problems
