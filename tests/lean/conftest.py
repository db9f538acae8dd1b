import pytest

from certify.support import lake
from certify.support.errors import InputError


@pytest.fixture(scope="session")
def run_lean():
    """Whether Lean accepts a text without a warning, and what it prints."""
    project = lake.find_project()
    try:
        lake.find_lake(project)
    except InputError as error:
        pytest.skip(str(error))
    lake.build(project, "Checker.Written")
    return lambda text: lake.run_lean(project, text, "-DwarningAsError=true")
