from pathlib import Path

import pytest

from dwellsim import load_home
from dwellsim.behaviour.llm.grounding.embeddings import ModelUnavailableError
from dwellsim.behaviour.llm.grounding.grounder import Grounder
from dwellsim.behaviour.llm.grounding.settings import GroundingSettings
from dwellsim.behaviour.recipes import built_in_recipes


@pytest.fixture(scope="session")
def grounder():
    return Grounder(GroundingSettings(), built_in_recipes())


@pytest.fixture(scope="session")
def with_model(grounder):
    try:
        grounder.lexicon.language.embeddings.embed_query("a")
    except ModelUnavailableError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def flat_file():
    return Path(__file__).parents[4] / "configs" / "homes" / "flat.yaml"


@pytest.fixture(scope="session")
def flat(flat_file):
    return load_home(flat_file)
