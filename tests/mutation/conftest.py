import pytest

from certify.checking.lean_checker import build_checker
from certify.support import lake as lean
from certify.support.errors import InputError


@pytest.fixture(scope="session")
def lean_checker():
    try:
        lean.find_lake(lean.find_project())
    except InputError as error:
        pytest.skip(str(error))
    return build_checker()
