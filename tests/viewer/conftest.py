import pytest
from click.testing import CliRunner
from tests.viewer.browser import Browser, find_programs

import dwellsim
from dwellsim.cli import main


@pytest.fixture(scope="session")
def household(tmp_path_factory):
    """Two generated homes, each with two residents for eight days."""
    folder = tmp_path_factory.mktemp("viewer") / "household"
    return dwellsim.generate(folder, homes=2, days=8, residents=2, seed=5, workers=1)


@pytest.fixture(scope="session")
def household_page(household):
    path = household.folder.with_suffix(".html")
    dwellsim.view(household, path)
    return path


@pytest.fixture
def view(tmp_path):
    """Runs `dwellsim view`, and returns click's result with the file written as `out`."""

    def run(*arguments, out="page.html", exit_code=0):
        command = ["view", *map(str, arguments), "--out", str(tmp_path / out)]
        result = CliRunner().invoke(main, command, catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        result.out = tmp_path / out
        return result

    return run


@pytest.fixture(scope="session", params=["chromium", "firefox"])
def browser(request):
    if not all(find_programs(request.param)):
        pytest.skip(f"needs {request.param} and its WebDriver, which `make test` installs")
    started = Browser(request.param)
    yield started
    started.quit()


@pytest.fixture
def browse(browser):
    """Opens a page. The test fails if the page logs anything, throws or makes a request."""
    browser.faults.clear()
    yield browser.open
    browser.driver.get("about:blank")
    assert browser.faults == []


@pytest.fixture
def page(browse, household_page):
    return browse(household_page)
