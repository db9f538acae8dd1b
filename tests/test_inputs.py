"""What the functions of the package take as an expression."""

import pytest

import certify


@pytest.mark.parametrize("name", ["net.json", "queries/estar.mpl", "C:\\models\\GIN.PT2"])
@pytest.mark.parametrize("function", [certify.decide, certify.prove, certify.translate])
def test_a_file_name_in_a_str_is_named_as_the_cause(function, name):
    with pytest.raises(certify.InputError, match=r"pass a file as a pathlib\.Path"):
        function(name)


def test_a_comment_may_end_in_a_file_name():
    assert certify.decide("agg(P)  # as in count.mpl").verdict == "expressible"
