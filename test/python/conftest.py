"""Hypothesis runs the same cases each time, unless AESHASH_TEST_SEED names others."""

import os
import tempfile

import pytest
from hypothesis import HealthCheck, configuration, settings

# It would otherwise keep files in the current folder.
STORAGE = tempfile.TemporaryDirectory()
configuration.set_hypothesis_home_dir(STORAGE.name)

settings.register_profile(
    "aeshash",
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("aeshash")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    if config.option.hypothesis_seed is None:
        config.option.hypothesis_seed = os.environ.get("AESHASH_TEST_SEED", "1")
