"""The image that .ci/wrappers has built from containers/Dockerfile."""

import gzip
import json
import shutil
from contextlib import chdir

import pytest
from installed import GENES, GENOME_GZ, REGIONS, ROOT, VERSION, run, sixmascan
from pipeline import PIPELINE, nextflow

IMAGE = f"localhost/sixmascan:{VERSION}"
WINDOWS = ROOT / "galaxy/sixmascan/test-data/windows.tsv"
SITES = ROOT / "galaxy/sixmascan/test-data/gatc.bed"
LOCKED_DOWN = (
    *("--pull=never", "--network=none", "--read-only", "--read-only-tmpfs=false"),
    *("--user=12345:12345", "--cap-drop=all"),
)


@pytest.fixture
def data(tmp_path):
    """A folder that any user may write to, with the test inputs in a read-only part of it."""
    (tmp_path / "in").mkdir()
    for path in (GENOME_GZ, REGIONS, GENES, WINDOWS, SITES):
        shutil.copy(path, tmp_path / "in")
    tmp_path.chmod(0o777)
    return tmp_path


def contained(data, command, mode="rw"):
    """Run as a user whom the image does not know, with no HOME, network or writable root."""
    return run(
        *("podman", "run", "--rm", *LOCKED_DOWN, f"--volume={data}:/data:{mode}", IMAGE),
        *("env", "--unset=HOME", "bash", "-c", command),
    ).stdout


def test_the_test_container_is_as_locked_down_as_claimed(data):
    facts = contained(data, "id -u; echo ${HOME-none}; ls /sys/class/net; touch /tmp/x; true")
    assert facts.splitlines()[:3] == ["12345", "none", "lo"]
    assert "Read-only file system" in facts


def test_commands_with_nowhere_to_write_give_the_same_results_as_outside(data):
    commands = [
        "scan in/genome.fa.gz --all --annotation in/genes.gff3 --format tsv",
        "classify in/windows.tsv",
        "evaluate --genome in/genome.fa.gz --sites in/gatc.bed",
    ]
    inside = contained(data, " && ".join(f"sixmascan {x} 2>/dev/null" for x in commands), mode="ro")
    with chdir(data):
        assert inside.encode() == b"".join(sixmascan(*command.split()) for command in commands)


def test_every_output_is_written_without_a_warning_or_a_stray_file(data):
    outputs = {"summary": "s.json", "track": "t.bw", "per-region": "r.tsv", "report": "r.html"}
    options = " ".join(f"--{option} {name}" for option, name in outputs.items())
    messages = contained(
        data, f"sixmascan scan in/genome.fa.gz --bed in/regions.bed --index -o s.bed.gz {options}"
    )
    assert len(messages.splitlines()) == 1, messages
    written = {path.name for path in data.iterdir()}
    assert written == {"in", "s.bed.gz", "s.bed.gz.tbi", *outputs.values()}
    expected = sixmascan("scan", GENOME_GZ, "--bed", REGIONS)
    assert gzip.decompress((data / "s.bed.gz").read_bytes()) == expected


def test_it_trains_a_model_that_scans_the_same_outside(data):
    contained(
        data,
        "sixmascan train --windows in/windows.tsv --threads 2 -o own.model && "
        "sixmascan scan in/genome.fa.gz --model own.model --all -o own.bed",
    )
    expected = sixmascan("scan", GENOME_GZ, "--model", data / "own.model", "--all")
    assert (data / "own.bed").read_bytes() == expected


def test_it_follows_the_rules_of_biocontainers():
    [image] = json.loads(run("podman", "image", "inspect", IMAGE).stdout)
    labels = image["Labels"]
    required = ("software", "version", "base_image", "about.summary", "about.home", "about.license")
    assert all(labels[name] for name in (*required, "maintainer"))
    assert labels["software.version"] == VERSION
    assert image["Config"]["User"] not in ("", "0", "root")
    assert not image["Config"].get("Entrypoint")
    assert image["Size"] < 1.2e9


def test_the_pipelines_docker_profile_scans_in_the_image(tmp_path):
    # Podman takes Docker's options. MultiQC's image would need a registry, so it runs outside.
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/docker").symlink_to(shutil.which("podman"))
    (tmp_path / "site.config").write_text(
        "process { withName: MULTIQC { container = null } }\n"
        # The trace is what needs ps, awk and the like in the image.
        "trace.enabled = true\n"
    )
    nextflow(
        *(tmp_path, "run", PIPELINE, "-profile", "test,docker", "-c", "site.config"),
        programs=tmp_path / "bin",
        release="oldest",  # given -c, the preview of the strict parser in 25.04 finds no profile
    )
    assert sum(IMAGE in path.read_text() for path in tmp_path.glob("work/*/*/.command.run")) == 2
    rows = gzip.decompress((tmp_path / "results/samples/whole.bed.gz").read_bytes())
    assert rows == sixmascan("scan", GENOME_GZ)
