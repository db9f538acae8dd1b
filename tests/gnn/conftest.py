import pytest


@pytest.fixture(autouse=True, scope="module")
def one_thread(request):
    if request.node.get_closest_marker("torch"):
        pytest.importorskip("torch", reason="needs the torch extra").set_num_threads(1)
