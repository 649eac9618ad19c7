import math

import pytest

import dwellsim
from dwellsim import Persona, Simulation
from dwellsim._base.errors import InputError


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda sim: sim.resident(-1), "numbered from 0 to 0"),
        (lambda sim: sim.do("walk", "fridge", resident=300), "numbered from 0 to 0"),
        (lambda sim: sim.run("<char1> [walk] <fridge>"), "numbered from 0 to 0"),
        (lambda sim: sim.wait(1, resident=1), "numbered from 0 to 0"),
        (lambda sim: sim.wait(-5), "from 0 to 366 days"),
        (lambda sim: sim.wait(math.nan), "from 0 to 366 days"),
        (lambda sim: sim.wait(1e12), "from 0 to 366 days"),
        (lambda sim: sim.table("event"), "did you mean 'events'"),
    ],
)
def test_a_wrong_argument_is_named_and_does_nothing(call, cause):
    simulation = Simulation()
    with pytest.raises(InputError, match=cause):
        call(simulation)
    assert simulation.table("steps").empty


def test_the_first_day_may_be_text():
    simulation = Simulation(first_day="2024-02-01")
    simulation.wait(60)
    assert str(simulation.table("steps")["end"][0]) == "2024-02-01 00:01:00"


def test_residents_may_be_described_as_in_a_config():
    people = Simulation(residents=[{"age": 84, "wakes": "6:30"}, Persona(age=80)]).people
    assert [person.age for person in people] == [84, 80]
    with pytest.raises(InputError, match="did you mean 'age'"):
        Simulation(residents=[{"aeg": 84}])


def test_a_script_may_be_a_file_whose_errors_name_it(tmp_path):
    simulation, script = Simulation(), tmp_path / "chore.txt"
    script.write_text("[walk] <fridge>\n[open] <fridge>")
    simulation.run(script)
    assert "OPEN" in simulation.states("fridge")
    script.write_text("[walk] <fridge>\n[fly] <fridge>")
    with pytest.raises(InputError, match=r"chore\.txt, line 2"):
        simulation.run(script)


def test_completion_offers_the_names_that_load_on_first_use():
    assert {"generate", "Simulation"} <= {*dir(dwellsim)}
    assert all(getattr(dwellsim, name) for name in dir(dwellsim))


def test_a_script_may_be_a_list_of_lines():
    simulation = Simulation()
    simulation.run(["<char0> [walk] <fridge> (1)", "<char0> [open] <fridge> (1)"])
    assert "OPEN" in simulation.states("fridge")
    with pytest.raises(InputError, match="line 2"):
        simulation.run(["[walk] <fridge>\n", "[fly] <fridge>\n"])


def test_a_refused_step_does_not_change_what_later_names_mean():
    simulation = dwellsim.Simulation()
    simulation.do("walk", "bedroom")
    with pytest.raises(dwellsim.InputError):
        simulation.do("open", "fridge")
    simulation.do("switchon", "lightswitch")
    assert "ON" in simulation.states("lightswitch", simulation.resident().room)
