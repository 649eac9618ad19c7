"""Past each limit, a file is refused under caps on memory and CPU time."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from tests._base import oversize

import dwellsim


@pytest.fixture(scope="module")
def refusals(tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("the caps are set as Linux does it")
    command = [sys.executable, oversize.__file__, tmp_path_factory.mktemp("oversize")]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    causes = {name: cause for name, cause, _ in map(json.loads, result.stdout.splitlines())}
    assert result.returncode == 0, f"stopped after {list(causes)[-1:]}: {result.stderr}"
    return causes


def test_a_file_past_a_limit_is_refused_by_that_limit(refusals):
    expected = {name: words for name, (_, _, words) in oversize.CASES.items()}
    assert {name: refusals[name] for name in expected if expected[name] not in refusals[name]} == {}


def test_the_page_of_limits_names_files_that_exist():
    page = (Path(__file__).parents[2] / "docs" / "limits.md").read_text()
    files = re.findall(r"`([\w/]+\.py)`(?=[, ].*\|$)", page, re.MULTILINE)
    assert len(files) > 30
    assert [f for f in files if not (Path(dwellsim.__file__).parent / f).is_file()] == []
