"""The Galaxy tools, under planemo's lints and in a real server."""

import gzip
import json
import re
import secrets
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from bioblend import ConnectionError as Refused
from bioblend.galaxy import GalaxyInstance
from galaxy_history import History
from galaxy_server import HOME, TOOLS, URL, serve
from installed import AWKWARD, CACHE, GENOME, REGIONS, ROOT, run, sixmascan

TEST_FILES = {
    "train": "sixmascan_train.xml",
    "scan": "scan_tests.xml",
    "classify": "sixmascan_classify.xml",
    "evaluate": "sixmascan_evaluate.xml",
}
TOOL_TESTS = [
    (tool, index)
    for tool, file in TEST_FILES.items()
    for index in range((TOOLS / file).read_text().count("</test>"))
]


@pytest.fixture(scope="module")
def admin_key(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("galaxy")) as key:
        yield key


@pytest.fixture(scope="module")
def user(admin_key):
    users = GalaxyInstance(URL, admin_key).users
    account = users.create_local_user("tester", "tester@example.org", secrets.token_hex())
    return GalaxyInstance(URL, users.create_user_apikey(account["id"]))


@pytest.fixture
def history(user):
    return History(user)


def flags_and_dataset_files(page):
    """What a page's text holds that would mean nothing to a Galaxy user."""
    assert "<h1" in page
    text = re.sub(r"(?s)<(style|script).*?</\1>|<[^>]*>", " ", page)
    return re.findall(r"--[a-z][\w-]*|dataset_[\w-]+\.dat", text)


# The skipped checks ask bio.tools and the Tool Shed, which do not list sixmascan yet.
@pytest.mark.parametrize(
    "lint",
    ["lint --skip BioToolsValid", "shed_lint --tools --skip BioToolsValid,version_bumped"],
    ids=["lint", "shed_lint"],
)
def test_planemo_has_no_warning(lint, tmp_path):
    planemo = [CACHE / "planemo/bin/planemo", "--directory", tmp_path]
    options = ["--skip_file", TOOLS / ".lint_skip", "--fail_level", "warn"]
    output = run(*planemo, *lint.split(), *options, TOOLS).stdout
    assert output.count("Linting tool") == len(TEST_FILES)


@pytest.fixture(scope="module")
def tool_tests(request, admin_key, user, tmp_path_factory):
    """Starts the tool tests that pytest has selected, two at a time, since each mostly waits."""

    def run_tool_test(tool, index, folder):
        log = run(
            *(HOME / "bin/galaxy-tool-test", "-u", URL, "-a", admin_key, "-k", user.key),
            *("-t", f"sixmascan_{tool}", "-i", index, "--test-data", TOOLS / "test-data"),
            *("--with-reference-data", "--history-per-test-case", "-j", folder / "results.json"),
            cwd=folder,
        ).stdout
        return json.loads((folder / "results.json").read_text())["tests"], log

    selected = [
        item.callspec.params["case"]
        for item in request.session.items
        if "tool_tests" in item.fixturenames
    ]
    with ThreadPoolExecutor(2) as pool:
        yield {
            case: pool.submit(run_tool_test, *case, tmp_path_factory.mktemp("tool_test"))
            for case in selected
        }


@pytest.mark.parametrize("case", TOOL_TESTS, ids=[f"{tool}{index}" for tool, index in TOOL_TESTS])
def test_the_tools_own_tests_pass(tool_tests, case):
    results, log = tool_tests[case].result()
    # Galaxy logs a skipped test as passed, so only the results file tells.
    assert [result["data"]["status"] for result in results] == ["success"], log


def test_a_model_trained_in_galaxy_scans_as_the_command_does_whatever_the_names(history, tmp_path):
    sequence = "it's\"$HOME`x`"
    genome, regions, model = (tmp_path / name for name in ("genome", "regions", "model"))
    genome.write_text(GENOME.read_text().replace("excerpt2", sequence))
    regions.write_text(REGIONS.read_text().splitlines()[0] + "\n")
    windows = history.upload(TOOLS / "test-data/windows.tsv", "tabular", AWKWARD)
    trained = history.run(
        "sixmascan_train", {"labels|kind": "table", "labels|windows": windows, "report": False}
    )["model"]
    outputs = history.run(
        "sixmascan_scan",
        {
            "genome|file": history.upload(genome, "fasta", AWKWARD),
            "genome|all": True,
            "genome|format": "tsv.gz",
            "model|source": "history",
            "model|file": trained,
            "regions|bed": history.upload(regions, "bed", AWKWARD),
            "regions|region": f"{sequence}:1-5000",
        },
    )
    model.write_bytes(history.read(trained))
    expected = sixmascan(
        *("scan", genome, "--model", model, "--all", "--format", "tsv"),
        *("--bed", regions, "--region", f"{sequence}:1-5000"),
    )
    assert sequence.replace('"', '""').encode() in expected  # as TSV quotes it
    assert gzip.decompress(history.read(outputs["sites"])) == expected
    # The next scan's form offers the model alone, and not the newer sites or the BED file.
    assert history.offered_models() == ([trained["id"]], [trained["id"]])
    with pytest.raises(Refused, match="own results"):
        history.run(
            "sixmascan_evaluate",
            {"labels|genome|source": "cached", "labels|sites": outputs["sites"]},
        )


def test_a_workflow_that_was_saved_with_the_first_release_still_runs(history, tmp_path):
    old_model = ROOT / "tests/model/version-1/boosted.model"
    steps = history.run_workflow(
        json.loads(Path(__file__).with_name("saved-with-0.1.0.ga").read_text()),
        {
            "sites": history.upload(TOOLS / "test-data/gatc.bed", "bed", "gatc.bed"),
            "old model": history.upload(old_model, "binary", "old model"),
        },
    )
    (tmp_path / "model").write_bytes(history.read(steps["train"]["model"]))
    assert history.read(steps["scan"]["sites"]) == sixmascan(
        "scan", GENOME, "--model", tmp_path / "model", "--fpr", "0.01", "--strand", "plus"
    )
    (tmp_path / "pasted.fa").write_text(">w\nCCGTTCGGCTTGCCGTCCGGAGGCTCCGTTGGCCTGCCGGC\n")
    assert history.read(steps["scan pasted"]["sites"]) == sixmascan(
        *("scan", tmp_path / "pasted.fa", "--model", old_model, "--min-score", "0.25"),
        *("--all", "--format", "tsv"),
    )
    for page in (steps["train"]["report_html"], steps["scan"]["report_html"]):
        assert flags_and_dataset_files(history.read_page(page)) == []


def test_pasted_windows_are_classified_as_by_the_command(history, tmp_path):
    bases = re.sub(r">.*|\n", "", GENOME.read_text())
    text = "".join(f">#if ${{x}} {AWKWARD}\r\n{bases[at : at + 41]}\r\n" for at in range(12))
    (tmp_path / "pasted.fa").write_bytes(text.encode())
    outputs = history.run("sixmascan_classify", {"windows|text": text})
    assert history.read(outputs["calls"]) == sixmascan("classify", tmp_path / "pasted.fa")
    assert flags_and_dataset_files(history.read_page(outputs["report_html"])) == []


def test_pasted_text_reaches_the_command_unchanged(history, tmp_path):
    bases = re.sub(r">.*|\n", "", GENOME.read_text())
    text = f"\r\n>#if${{x}}<ü> {AWKWARD}\r\n{bases[:70]}\r\n{bases[70:200]}\r\n>b\r\n{bases[-90:]}"
    (tmp_path / "pasted.fa").write_bytes(text.encode())
    outputs = history.run("sixmascan_scan", {"genome|source": "pasted", "genome|text": text})
    expected = sixmascan("scan", tmp_path / "pasted.fa", "--all", "--format", "tsv")
    assert history.read(outputs["sites"]) == expected


def test_pasted_bases_without_a_name_are_refused_in_the_form(history):
    with pytest.raises(Refused, match="name line"):
        history.run("sixmascan_scan", {"genome|source": "pasted", "genome|text": "ACGT" * 20})
