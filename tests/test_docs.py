"""The docs' examples run, their commands exist, and their links lead somewhere."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner
from docs import generate_api

import dwellsim
from dwellsim import cli
from dwellsim.cli import main

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
# What needs Unity, Docker, a language model, a cluster or outside data, or is only a synopsis.
CANNOT_RUN = r"engine.{1,2}unity|docker |--ray|--planner llm|--method lahar"
CANNOT_RUN += "|mosquitto_sub|dwellsim pretrain|^make |path/to|FILE"
NUMBER = r"\b\d+(?:\.\d+)?\b"
# Flags that are added to the commands that train for long.
SHORTENED = """
dwellsim() {
    case "$1 $2" in
        "imu evaluate") command dwellsim "$@" --seeds 1 --bodies 2 --steps 10 --people 2 --tuning ;;
        evaluate*) command dwellsim "$@" --seeds 1 --budgets all --data real --synthetic homes \\
            --workers 1 ;;
        "recognize aras/"*) command dwellsim "$@" --method pretrained ;;
        *) command dwellsim "$@" ;;
    esac
}
"""
# Each page's folder starts with what docs/api.md makes: the dataset `homes`, `recording.csv` and
# `sensors.csv`. This has what else a page takes for granted, and what must hold after its
# `examples`. Its other blocks lie in files, numbered for each language: 1.yaml, 2.yaml, 1.txt.
AROUND = {
    "README.md": "cp recording.csv events.csv; examples; grep sleep_minutes days.csv",
    "activities.md": """
        python -c "import dwellsim as d; print(*d.simulate(activities='1.yaml').replay(truth=1))" |
            grep -c feed_cat""",
    "check.md": f"cp '{ROOT}/tests/data/recordings/ha_kinds.csv' history.csv; examples",
    "dataset.md": "examples | grep '^[1-9]'",
    "tutorials/care.md": """
        examples > said
        [ $(grep -Ec 'fall: detected .* \\(([7-9].|100)%' said) = 2 ]
        grep -E ' [0-9]\\.[0-9]+ a week' said
        [ "$(cat out/cat.csv)" != "$(cat out/alarms.csv)" ]
        head -1 out/days.csv | grep sleep_minutes""",
    "evaluation.md": """
        cp recording.csv home.txt; cp recording.csv next-week.txt; cp -r homes out/twin
        examples; ls labelled.csv compare.png""",
    "farm.md": """
        cp configs/homes/flat.yaml .; cp flat.yaml bungalow.yaml
        dwellsim generate --config 1.yaml --days 1 --workers 1 --out out | grep '24 home'""",
    "faults.md": "dwellsim generate --config 1.yaml --out out; ls out/faults out/incidents",
    "exports.md": "mv homes DIR; examples; grep -c Kitchen_Activity milan.csv",
    "grounding.md": "cp 1.txt day.txt; examples; ls out/day/grounding.txt",
    "homes.md": "dwellsim generate --home 1.yaml --days 1 --out out",
    "label-sets.md": """
        for labels in 1.txt 1.yaml; do
            dwellsim export homes --format segments --labels $labels --out $labels.csv
        done""",
    "recognize.md": """
        cp recording.csv next-week.csv
        python -c "import dwellsim as d; d.Dataset('homes').timeline('adl')[:50].to_csv('diary.csv')
d.simulate(home='configs/aras_a.yaml', days=1).export('aras', 'house', 'aras')"
        mkdir aras; XZ_OPT=-0 tar -cJf aras/house_a.tar.xz house
        examples; ls page.html""",
    "recordings.md": "mkdir aruba; mv recording.csv aruba/data; mv sensors.csv aruba; examples",
    "residents.md": """
        python -c "import dwellsim; print(dwellsim.simulate('1.yaml').episode(0))" |
            grep -c age=81""",
    "scripts.md": f"""
        cp '{ROOT}/tests/data/scripts/wrapped_graph.txt' file102_2.txt
        cp '{ROOT}/tests/data/scripts/wrapped_graph.json' file102_2.json
        mkdir programs
        printf 'Watch TV\\n\\n[Walk] <sofa> (1)\\n[Sit] <sofa> (1)\\n' > programs/sofa.txt
        examples; ls out/tv/states""",
    "summaries.md": """
        python -c "import dwellsim as d; d.Dataset('homes').timeline().to_csv('timeline.csv')"
        examples; grep sleep_minutes days.csv""",
    "sensors.md": """
        cat configs/homes/flat.yaml 1.yaml > placed.yaml
        cp configs/no_movement/pet.yaml faults.yaml; mv homes out/week
        examples; ls out/faulty/faults""",
    "tutorials/research.md": """
        dwellsim export homes --format csv --labels adl --out recording.csv --force
        examples | grep -E 'macro avg +\\S+ +\\S+ +0\\.[4-9]'""",
    "twin.md": "cp recording.csv recording.txt; examples; grep -c Kitchen_Activity segments.csv",
    "viewer.md": "mv homes out/demo; examples; ls plan.svg day.png",
    "wearables.md": f"cp '{ROOT}/tests/data/legs.bvh' run.bvh; examples; ls run.csv watch.parquet",
}


def name(page):
    return page.relative_to(ROOT).as_posix().removeprefix("docs/")


def blocks(page):
    """The language and text of each. One without a language is a command, or else text."""
    found = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    return [(kind or ("sh" if "dwellsim " in text else "txt"), text) for kind, text in found]


def commands(page):
    shell = "".join(text for kind, text in blocks(page) if kind == "sh")
    lines = shell.replace("\\\n", " ").splitlines()
    typed = [re.sub(r"^(\w+=\S+ |\.venv/bin/)+", "", line) for line in lines]
    typed = [re.split(r" [|>&]", line)[0] for line in typed if line.startswith("dwellsim ")]
    return [shlex.split(line, comments=True)[1:] for line in typed]


def examples(page):
    """The page's programs, as lines for a shell."""
    forms = {"sh": "{}", "python": "python - <<'END'\n{}END\n"}
    return "".join(
        forms[kind].format(text)
        for kind, text in blocks(page)
        if kind in forms and not re.search(CANNOT_RUN, text, re.M)
    )


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_and_flags_exist(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text()):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]
    for words in commands(page):
        command, context = main, click.Context(main)
        while isinstance(command, click.Group) and not words[0].startswith("-"):
            command = command.get_command(context, words.pop(0))
        flags = {flag for option in command.params for flag in option.opts + option.secondary_opts}
        assert {word.partition("=")[0] for word in words if word[:2] == "--"} <= {*flags, "--help"}


@pytest.mark.parametrize("page", [p for p in PAGES if p.name != "CHANGELOG.md"], ids=name)
def test_the_source_files_that_a_page_names_exist(page):
    package = Path(dwellsim.__file__).parent
    tops = {top.name for root in (package, ROOT) for top in root.glob("[!.]*/")} - {"out"}
    path = rf"(?:{'|'.join(tops)})/[\w/]*(?:\.\w+|/)"
    named = re.findall(rf"`(?:python |pytest )?({path})[` ]", page.read_text())
    assert [file for file in named if not (package / file).exists() | (ROOT / file).exists()] == []


def test_every_page_is_linked_from_the_readme():
    readme = (ROOT / "README.md").read_text()
    assert [p for p in PAGES if f"({p.relative_to(ROOT)})" not in readme] == [ROOT / "README.md"]


def test_help_lists_every_command_under_a_job_and_cuts_nothing_short():
    text = CliRunner().invoke(main, ["--help"]).output
    modules = {path.stem for path in Path(cli.__file__).parent.glob("[!_]*.py")}
    assert sorted(re.findall(r"^  (\w+)  ", text, re.M)) == sorted(modules)
    assert "Make data:\n  generate" in text
    assert "..." not in text.split("\n", 1)[1]


def test_an_error_lists_every_known_name():
    with pytest.raises(dwellsim.InputError, match=r"known: device, door, .* temperature, water$"):
        dwellsim.Simulation().add_sensor("zzz")


def test_each_headline_figure_has_its_conditions_and_a_page_that_gives_it():
    section = (ROOT / "README.md").read_text().split("## Figures")[1].split("\n## ")[0]
    header, _, *rows = (line[2:-2].split(" | ") for line in re.findall(r"^\|.*", section, re.M))
    assert header == ["What", "Result", "Conditions"]
    for what, result, conditions in rows:
        page = (ROOT / re.search(r"\(([^#)]+)", what)[1]).read_text()
        assert set(re.findall(NUMBER, result)) <= set(re.findall(NUMBER, page)), what
        assert conditions


def run(script, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        ["bash", "-euxo", "pipefail", "-c", SHORTENED + script],
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr[-3000:]
    return result.stdout


@pytest.fixture(scope="module")
def example_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    shutil.copytree(ROOT / "configs", folder / "configs")
    run(examples(ROOT / "docs/api.md"), folder)
    return folder


@pytest.fixture
def folder(example_files, tmp_path):
    return shutil.copytree(example_files, tmp_path / "here")


WITH_EXAMPLES = [p for p in PAGES if name(p) in AROUND or (examples(p) and p.name != "api.md")]


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=name)
def test_examples_run(page, folder):
    (folder / "out").mkdir()
    for kind, text in blocks(page):
        number = len([*folder.glob(f"*.{kind}")]) + 1
        (folder / f"{number}.{kind}").write_text(text, "utf-8")
    script = f"examples() {{ :\n{examples(page)}}}\n{AROUND.get(name(page), 'examples')}"
    assert run(script, folder)


def test_the_examples_on_public_wearable_data_run(shared_data, tmp_path):
    (tmp_path / "path").mkdir()
    (tmp_path / "path/to").symlink_to(shared_data / "wearable")
    (script,) = (text for _, text in blocks(ROOT / "docs/validation.md") if "imu evaluate" in text)
    assert run(script, tmp_path).count("accuracy_sd") == script.count("dwellsim")


def test_the_api_page_is_current():
    assert (ROOT / "docs/api.md").read_text("utf-8") == generate_api.page(), "run `make api`"


class OutputIsOptional(doctest.OutputChecker):
    def check_output(self, want, got, flags):
        return not want or super().check_output(want, got, flags)


DOCSTRINGS = {key: generate_api.docstring(value) for key, value in generate_api.documented()}


@pytest.mark.parametrize("call", [key for key, text in DOCSTRINGS.items() if ">>>" in text])
def test_the_docstrings_examples_run(call, folder, monkeypatch):
    monkeypatch.chdir(folder)
    test = doctest.DocTestParser().get_doctest(
        DOCSTRINGS[call], {"dwellsim": dwellsim}, call, None, 0
    )
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert doctest.DocTestRunner(OutputIsOptional(), False, flags).run(test).failed == 0
