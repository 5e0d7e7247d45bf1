import pytest

from warodds import IncompleteError, verify_claims


@pytest.fixture
def status(write):
    def check(text, name="c.csv", **options):
        try:
            return verify_claims(write(name, text), **options).status
        except IncompleteError as error:
            return error.verification.status

    return check
