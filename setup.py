"""Ships proofs/ inside the package, which pyproject.toml alone cannot add to the packages found."""

from setuptools import find_namespace_packages, setup

setup(
    packages=[*find_namespace_packages(include=["certify*"]), "certify.proofs"],
    package_dir={"certify": "certify", "certify.proofs": "proofs"},
)
