"""Seeded torch models, exported as `.pt2` files. It needs torch and torch-geometric.

    python exports.py skips-64x50 --seed 1 -o model.pt2

plain-WxL   L GraphConv layers of width W, each with a truncated ReLU, and a linear readout
skips-WxL   the same, with a skip connection around every layer but the first
"""

import argparse
from pathlib import Path

import torch
from torch_geometric.nn import GraphConv


class Model(torch.nn.Module):
    def __init__(self, width: int, depth: int, skips: bool) -> None:
        super().__init__()
        self.skips = skips
        self.first = GraphConv(2, width)
        self.others = torch.nn.ModuleList(GraphConv(width, width) for _ in range(depth - 1))
        self.readout = torch.nn.Linear(width, 1)

    def forward(self, p: torch.Tensor, edges: torch.Tensor) -> torch.Tensor:
        h = self.first(torch.cat([p, 1 - p], dim=1), edges).clamp(0, 1)
        for layer in self.others:
            result = layer(h, edges).clamp(0, 1)
            h = h + result if self.skips else result
        return self.readout(h) > 0


def export(model: torch.nn.Module, path: Path) -> None:
    sizes = ({0: torch.export.Dim("nodes")}, {1: torch.export.Dim("edges")})
    example = torch.ones(5, 1), torch.randint(5, (2, 8))
    with torch.no_grad():
        torch.export.save(torch.export.export(model.eval(), example, dynamic_shapes=sizes), path)


def write(name: str, seed: int, path: Path) -> None:
    family, size = name.split("-")
    width, depth = map(int, size.split("x"))
    torch.manual_seed(seed)
    export(Model(width, depth, skips=family == "skips"), path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("name")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("-o", "--output", type=Path, required=True)
    args = parser.parse_args()
    write(args.name, args.seed, args.output)
