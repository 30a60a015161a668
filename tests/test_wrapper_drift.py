"""The wrappers repeat facts about the package. These tests fail when one side changes alone."""

import argparse
import configparser
import json
import re
from importlib import import_module
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from galaxy_tools import Tool, choices, name_of, tool_names
from sixmascan import __version__
from sixmascan.cli import COMMANDS
from sixmascan.model.store import BUNDLED
from sixmascan.terms import DEFAULT_MODEL, SCORE_MEANING
from sixmascan.training.settings import PAPER_ENCODINGS

ROOT = Path(__file__).parent.parent
MODULE = "nextflow/modules/sixmascan/scan"
CONDA_NAMES = {"isal": "python-isal", "xgboost-cpu": "py-xgboost", "xgboost": "py-xgboost"}


def text(path):
    return (ROOT / path).read_text(encoding="utf-8")


def options_in(script):
    return set(re.findall(r"(?<![\w<!-])--[a-z][a-z-]*", script))


def options_of(command):
    parser = argparse.ArgumentParser(add_help=False)
    import_module(f"sixmascan.cli.{command}").add_arguments(parser)
    return {
        action.option_strings[-1]: action for action in parser._actions if action.option_strings
    }


def requirements():
    setup = configparser.ConfigParser()
    setup.read_string(text("setup.cfg"))
    lines = setup["options"]["install_requires"] + setup["options.extras_require"]["train"]
    return [Requirement(line) for line in lines.splitlines() if line]


@pytest.mark.parametrize(
    "path",
    [
        "galaxy/sixmascan/macros.xml",
        f"{MODULE}/main.nf",
        f"{MODULE}/environment.yml",
        "nextflow/nextflow.config",
        "nextflow/conf/environment.yml",
        "containers/Dockerfile",
        "containers/bioconda/meta.yaml",
        "docs/container.md",
        "docs/galaxy.md",
        "docs/nextflow.md",
    ],
)
def test_the_version_is_the_packages(path):
    before = r"""sixmascan[:=/ ]|\bversion *= *["']|TOOL_VERSION@">"""
    assert set(re.findall(rf"(?:{before})(\d+\.\d+\.\w+)", text(path))) == {__version__}


def test_galaxy_has_a_tool_for_each_command_that_takes_data():
    assert set(tool_names()) == set(COMMANDS) - {"models"}


# Galaxy indexes a compressed BED itself, and the form's one set of labels needs no weight.
NOT_IN_GALAXY = {"scan": {"--index"}, "train": {"--weights"}}


@pytest.mark.parametrize("command", tool_names())
def test_galaxy_offers_each_option(command):
    tool = Tool(command)
    offered = options_in(tool.text("command"))
    for field in tool.fields():
        offered |= options_in(str([field.get(x) for x in ("argument", "truevalue", "falsevalue")]))
    assert offered == set(options_of(command)) - NOT_IN_GALAXY.get(command, set())


@pytest.mark.parametrize("command", tool_names())
def test_galaxy_has_the_commands_choices_and_defaults(command):
    options = options_of(command)
    for field in Tool(command).fields():
        if (option := options.get(field.get("argument"))) is None:
            continue
        if field.get("type") == "select" and option.choices:
            assert {value.removesuffix(".gz") for value in choices(field)} == set(option.choices)
        chosen = field.find("option[@selected='true']")
        default = (field if chosen is None else chosen).get("value")
        # Where a default is applied below the command line, the help still states it.
        stated = re.search(r"\(default: ([\d.]+)\)", option.help or "")
        expected = stated[1] if stated else option.default
        if default is not None and expected is not None:
            assert default == str(expected), option.option_strings


@pytest.mark.parametrize("command", tool_names())
def test_messages_in_galaxy_name_each_option_by_a_label_of_the_form(command):
    tool = Tool(command)
    names = json.loads(tool.text("environment_variables/environment_variable"))
    tools = {f"sixmascan.{name}" for name in tool_names()}
    assert tools <= set(names)
    labels = {f"'{field.get('label')}'" for field in tool.fields()}
    assert {names[keyword] for keyword in set(names) - tools} <= labels
    # Galaxy sets these itself, so no message about them is the user's to act on.
    unnamed = {"--output", "--threads", "--report", "--json", *NOT_IN_GALAXY.get(command, ())}
    keywords = {
        flag.removeprefix("--") if option.dest == "labels" else option.dest
        for flag, option in options_of(command).items()
        if flag not in unnamed
    }
    assert keywords <= set(names)


@pytest.mark.parametrize("command", ["scan", "classify", "evaluate"])
def test_galaxy_offers_each_bundled_model(command):
    tool = Tool(command)
    model = tool.macros["model"]
    offered = {*choices(model.find("conditional/param")), *tool.choices("species")}
    offered |= {
        f"stackingcv-{encodings}-{learner}"
        for encodings in tool.choices("encodings")
        for learner in tool.choices("second_layer")
    }
    assert offered - {"bundled", "history"} == set(BUNDLED)
    [species] = [field for field in tool.fields() if name_of(field) == "species"]
    assert species.find("option[@selected='true']").get("value") == DEFAULT_MODEL


def test_galaxy_trains_with_each_encoding_and_second_layer():
    tool = Tool("train")
    assert set(tool.choices("encodings")) == set(PAPER_ENCODINGS)
    assert set(tool.choices("second_layer")) == set(options_of("train")["--second-layer"].choices)


@pytest.mark.parametrize("command", tool_names())
def test_galaxys_help_says_what_a_score_means_in_the_commands_words(command):
    assert SCORE_MEANING in Tool(command).text("help")


def test_nextflow_offers_each_option():
    config = text("nextflow/nextflow.config")
    offered = options_in(re.sub(r"(?m)^ *//.*", "", text(f"{MODULE}/main.nf") + config))
    # Regions differ between genomes, so they come from the sample sheet, as BED.
    assert offered - {"--version"} == set(options_of("scan")) - {"--region"}


def test_nextflow_takes_each_bundled_name_for_a_name_and_has_the_same_default():
    [pattern] = re.findall(r"bundled = model ==~ /(.*)/", text("nextflow/samplesheet.nf"))
    assert [name for name in BUNDLED if not re.fullmatch(pattern, name)] == []
    assert re.findall(r"\bmodel += '(.*)'", text("nextflow/nextflow.config")) == [DEFAULT_MODEL]


def test_the_pipeline_knows_each_of_its_own_parameters():
    [declared] = re.findall(r"(?ms)^params \{(.*?)^\}", text("nextflow/nextflow.config"))
    known = re.findall(r"def (?:switches|words|known) = \[(.*)\]", text("nextflow/options.nf"))
    assert set(re.findall(r"\w+", str(known))) == set(re.findall(r"(\w+) +=", declared))


def test_the_recipe_has_the_packages_requirements():
    [run] = re.findall(r"(?ms)^  run:(.*?)^$", text("containers/bioconda/meta.yaml"))
    listed = dict(re.findall(r"- (\S+) (\S+)", run))
    del listed["python"]
    assert listed == {CONDA_NAMES.get(r.name, r.name): str(r.specifier) for r in requirements()}


def test_the_image_pins_each_requirement_to_an_allowed_version():
    pins = dict(re.findall(r"(?m)^(\S+)==(\S+)", text("containers/constraints.txt")))
    for needed in requirements():
        if needed.marker is None or needed.marker.evaluate({"platform_system": "Linux"}):
            assert pins[needed.name] in needed.specifier
