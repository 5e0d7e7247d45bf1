import pytest

from warodds import IncompleteError, verify_claims


@pytest.fixture
def verified():
    """The result for some files, even if it is incomplete."""

    def verify(*files, **options):
        try:
            return verify_claims(*files, **options)
        except IncompleteError as error:
            return error.verification

    return verify


@pytest.fixture
def status(write, verified):
    return lambda text, name="c.csv", **options: verified(write(name, text), **options).status
