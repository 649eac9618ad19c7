from pathlib import Path

import pytest

from dwellsim import load_home
from dwellsim.behaviour.llm.grounding.embeddings import ModelUnavailableError, local_embeddings
from dwellsim.behaviour.llm.grounding.grounder import Grounder
from dwellsim.behaviour.llm.settings import GroundingSettings
from dwellsim.behaviour.recipes import built_in_recipes


@pytest.fixture(scope="session")
def grounder():
    return Grounder(GroundingSettings(), built_in_recipes())


@pytest.fixture(scope="session")
def with_model():
    try:
        local_embeddings(None).embed(["a"])
    except ModelUnavailableError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def flat_file():
    return Path(__file__).parents[4] / "configs" / "homes" / "flat.yaml"


@pytest.fixture(scope="session")
def flat(flat_file):
    return load_home(flat_file)
