from functools import partial

import pytest
from harness_support import TOY


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("WEIR_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.delenv("WEIR_TARGET", raising=False)


@pytest.fixture
def run_toy(run_scenario):
    return partial(run_scenario, backend_paths=[TOY])
