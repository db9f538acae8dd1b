"""Rounding the weights of a network that is nearly right."""

import numpy as np
import pytest

import certify
from certify.graphs.raw import Reading
from certify.training.batch import unfold
from certify.training.data import family_data, own_data
from certify.training.fit import Stage
from certify.training.network import Network, layers_of
from certify.training.snapping import as_fraction, network_text, snapped
from tests.samples import GALLERY
from tests.training.graphs import labelled, red_neighbours


def test_only_a_rounded_weight_becomes_a_fraction():
    assert str(as_fraction(-7 / 12)) == "-7/12"
    assert as_fraction(0.3333) is None


@pytest.mark.slow
@pytest.mark.parametrize("seed", [202, 204, 207])
def test_the_bias_and_no_other_weight_breaks_the_ties(tmp_path, seed):
    """The target is 0 on some training graphs, which a weight just off −1/2 would reject too."""
    options = {"test": 0, "pairs": 0, "graphs_up_to": 0, "small": 0}
    certify.dataset(tmp_path, target=GALLERY / "imbalance.mpl", seed=seed, **options)
    data, layers = family_data(tmp_path, seed), layers_of("relu,id")
    deficit, output = np.array([[0, 0, -1, 0.5, 0]]).T, np.array([[-0.5005, 1, -0.1]]).T
    network = Network(layers.curves, [deficit, output], gain=10)
    stage = Stage(25, strength=1e-4, free_gain=True)
    rounded = snapped(network, unfold(data.quotients(2), 2), stage)
    assert rounded.matrices[1][:2, 0].tolist() == [-0.5, 1]
    assert -1 / 2 < rounded.matrices[1][2, 0] <= 0
    expression = certify.parse(network_text(rounded, layers, data.features, of_graphs=False))
    assert data.splits["train"].accuracy(expression).share == 1


def test_an_output_of_0_rejects_and_needs_no_bias():
    """A bias between two of the outputs seen could lie beyond one that was not seen."""
    graphs = labelled(0, [60], lambda graph, node: red_neighbours(graph, node) > 2)
    data, matrix = own_data(graphs, graphs, Reading(), 0), np.array([[0.0, 0, 1, 0, -2]]).T
    network, batch = Network([], [matrix]), unfold(data.quotients(1), 1)
    assert 0 in network.outputs(batch)
    assert network.errors(batch) == 0
