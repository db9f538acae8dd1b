import pytest

from certify.support import lake
from certify.theorems.compiling import built_proofs


@pytest.fixture(scope="session")
def run_lean():
    """Whether Lean accepts a text without a warning, and what it prints."""
    project = built_proofs()
    return lambda text: lake.run_lean(project, text, "-DwarningAsError=true")
