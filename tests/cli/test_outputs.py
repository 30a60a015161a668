import gzip
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from xopen import zstd

from helpers import fasta, random_dna, sixmascan
from sixmascan.cli import main

RECORDS = {"chr1": random_dna(9000, letters="ACGTacgt"), "#2|=A1": random_dna(300, seed=1)}
GENOME = fasta(RECORDS)
# More than a chunk of bases, and more than a pipe holds of rows.
LONG = fasta({"chr1": random_dna(700_000)})


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def printed(*command):
    return subprocess.run(command, capture_output=True, check=True).stdout


@pytest.fixture
def command(scanner):
    """The arguments that scan `genome.fa`, which is made here, for every site."""
    Path("genome.fa").write_text(GENOME)
    return ["scan", "genome.fa", "--all", "--model", str(scanner.model)]


def start(arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([sys.executable, "-m", "sixmascan", *arguments], **pipes)


def assert_only_the_older_file_is_left():
    assert sorted(os.listdir()) == ["genome.fa", "sites.bed"]
    assert Path("sites.bed").read_text() == "older"


OUTPUTS = "-o", "sites.bed", "--summary", "summary.json"


def test_an_error_late_in_the_input_leaves_the_older_file(command):
    Path("sites.bed").write_text("older")
    Path("genome.fa").write_text(LONG + "*\n")
    assert main([*command, *OUTPUTS, "--threads", "2"]) == 1
    assert_only_the_older_file_is_left()


def test_a_write_that_fails_half_way_leaves_the_older_file(command):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    Path("sites.bed").write_text("older")
    run = sixmascan(*command, *OUTPUTS, preexec_fn=limit_file_size)
    assert run.returncode == 1
    assert run.stderr == b"sixmascan: error: sites.bed: cannot be written (File too large)\n"
    assert_only_the_older_file_is_left()


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_for_one_output_leaves_the_others_absent(command, capfdbinary):
    Path("sites.bed").write_text("older")
    assert main([*command, "-o", "sites.bed", "--summary", "/dev/full"]) == 1
    assert b"No space left" in capfdbinary.readouterr().err
    assert_only_the_older_file_is_left()


@pytest.mark.parametrize(
    ("name", "threads", "lines"),
    [
        ("SIGINT", "1", 0),
        ("SIGTERM", "2", 0),
        ("SIGXCPU", "2", 1),
        ("SIGUSR1", "1", 1),
        ("SIGQUIT", "1", 1),
        ("SIGRTMIN", "1", 1),
    ],
)
def test_a_signal_leaves_the_older_file(command, name, threads, lines):
    number = getattr(signal, name, None)
    if number is None or signal.getsignal(number) is signal.SIG_IGN:
        pytest.skip("this system lacks the signal, or this shell ignores it")
    Path("sites.bed").write_text("older")
    with start(["scan", "-", *command[2:], *OUTPUTS, "--threads", threads]) as process:
        process.stdin.write((LONG + LONG.replace("chr1", "chr2")).encode())
        process.stdin.flush()
        while not any(path.stat().st_size for path in Path().glob(".sixmascan*")):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(number)
        assert (process.wait(60), process.stderr.read().count(b"\n")) == (128 + number, lines)
    assert_only_the_older_file_is_left()


@pytest.mark.skipif(not os.path.exists("/proc/self/statm"), reason="reads its size in /proc")
@pytest.mark.parametrize(
    ("shortage", "message"),
    [
        ("OutputFile.write = lambda *_: limit() or bytearray(1 << 30)", b"out of memory"),
        ("threading.stack_size(1 << 34); limit()", b"no more threads; lower --threads"),
    ],
    ids=["memory", "threads"],
)
def test_a_shortage_is_one_line_and_leaves_the_older_file(command, shortage, message):
    program = f"""if True:
        import resource, threading
        from sixmascan.cli import run
        from sixmascan.formats.writers.output import OutputFile

        def limit():
            size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
            resource.setrlimit(resource.RLIMIT_AS, (size + (900 << 20),) * 2)

        {shortage}
        run()
    """
    Path("sites.bed").write_text("older")
    arguments = sys.executable, "-c", program, *command, *OUTPUTS, "--threads", "2"
    run = subprocess.run(arguments, capture_output=True, check=False)
    assert (run.returncode, run.stderr.count(b"\n"), message in run.stderr) == (1, 1, True)
    assert_only_the_older_file_is_left()


@pytest.mark.parametrize("size", [1_000_000, 1_100_000, 1_200_000])
def test_a_signal_ends_a_run_whose_input_has_just_stalled(command, size):
    with start(["scan", "-", "-o", "sites.bed"]) as process:
        process.stdin.write(b">chr1\n" + b"ACGT" * (size // 4))
        process.stdin.flush()
        process.terminate()
        assert process.wait(60) == 128 + signal.SIGTERM
    assert os.listdir() == ["genome.fa"]


def test_a_signal_that_lands_in_a_finaliser_ends_the_run(command):
    program = """if True:
        import signal
        from sixmascan.cli import run
        from sixmascan.formats.writers.output import OutputFile

        class Signalling:
            def __del__(self):
                signal.raise_signal(signal.SIGTERM)

        OutputFile.write = lambda *_: Signalling()
        run()
    """
    Path("sites.bed").write_text("older")
    arguments = sys.executable, "-c", program, *command, *OUTPUTS
    run = subprocess.run(arguments, capture_output=True, check=False)
    assert (run.returncode, run.stderr) == (128 + signal.SIGTERM, b"")
    assert_only_the_older_file_is_left()


def test_head_ends_the_run_quietly(command):
    Path("genome.fa").write_text(LONG)
    with start([*command, "--summary", "summary.json"]) as process:
        assert process.stdout.readline().startswith(b"chr1\t")
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (128 + signal.SIGPIPE, b"")
    assert os.listdir() == ["genome.fa"]


def test_links_and_fifos_are_written_through(command, scanner):
    os.mkfifo("fifo")
    os.symlink("target", "link")
    with ThreadPoolExecutor() as pool:
        received = pool.submit(Path("fifo").read_bytes)
        assert main([*command, "-o", "fifo", "--summary", "link"]) == 0
    assert received.result() == scanner.expected(RECORDS)
    assert Path("fifo").is_fifo()
    assert Path("link").is_symlink()
    assert '"scored"' in Path("target").read_text()


def test_devices_are_written_through(command, scanner, capfdbinary):
    assert main([*command, "-o", "/dev/stdout", "--summary", "/dev/null"]) == 0
    assert capfdbinary.readouterr().out == scanner.expected(RECORDS)
    assert Path("/dev/null").is_char_device()


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        ("-o genome.fa", 2, b"also an input"),
        ("--bed x.bed -o x.bed", 2, b"also an input"),
        ("-o x --summary ./x", 2, b"also another output"),
        ("-o x.gz --index --summary x.gz.tbi", 2, b"also another output"),
        ("--summary -", 2, b"also another output"),
        ("-o x.bed --index", 2, b".gz"),
        ("--summary absent/x", 1, b"does not exist"),
    ],
)
def test_outputs_are_checked_before_any_work(command, capfdbinary, options, status, cause):
    inputs = {"genome.fa": "not read", "x.bed": "not read"}
    for name, text in inputs.items():
        Path(name).write_text(text)
    assert main([*command, *options.split()]) == status
    assert cause in capfdbinary.readouterr().err
    assert {path.name: path.read_text() for path in Path().iterdir()} == inputs


@needs("tabix")
@pytest.mark.parametrize("name", ["sites.bed.gz", "sites.tsv.gz"])
def test_tabix_finds_every_row(command, name):
    assert main([*command, "-o", name, "--index", "--threads", "2"]) == 0
    rows = gzip.decompress(Path(name).read_bytes()).splitlines(True)[".tsv" in name :]
    assert printed("tabix", name, *RECORDS) == b"".join(rows)
    assert printed("tabix", name, "chr1:{0}-{0}".format(int(rows[99].split()[2]))) == rows[99]


@needs("tabix")
@pytest.mark.parametrize("kind", [[], ["--csi"]])
def test_the_index_of_a_replaced_output_is_renewed(command, kind):
    files = "-o", "sites.bed.gz", "--track", "track.bg.gz", "--bin-size", "50"
    assert main([*command, *files, "--region", "#2|=A1"]) == 0
    for name in files[1:4:2]:
        printed("tabix", "-p", "bed", "-c", " ", *kind, name)
    before = sorted(os.listdir())
    assert main([*command, *files]) == 0
    assert sorted(os.listdir()) == before
    for name in files[1:4:2]:
        assert printed("tabix", name, *RECORDS) == gzip.decompress(Path(name).read_bytes())


def test_an_index_that_cannot_be_renewed_is_removed(command, capfdbinary):
    Path("regions.tsv.gz.tbi").write_text("older")
    assert main([*command, "-o", "x", "--region", "chr1", "--per-region", "regions.tsv.gz"]) == 0
    assert sorted(os.listdir()) == ["genome.fa", "regions.tsv.gz", "x"]
    assert b"removed" in capfdbinary.readouterr().err


@needs("tabix")
def test_a_chromosome_past_2_to_the_29_gets_a_csi_index(command):
    gap = zstd.compress(b"N" * (1 << 24)) * 32
    Path("genome.fa").write_bytes(zstd.compress(b">3B\n") + gap + zstd.compress(b"A" * 41))
    assert main([*command, "-o", "sites.bed.gz", "--index"]) == 0
    assert sorted(os.listdir()) == ["genome.fa", "sites.bed.gz", "sites.bed.gz.csi"]
    assert printed("tabix", "sites.bed.gz", f"3B:{2**29}").startswith(b"3B\t%d\t" % (2**29 + 20))


@needs("bedtools")
@pytest.mark.parametrize("name", ["sites.bed", "sites.bed.gz"])
def test_bedtools_finds_an_adenine_in_every_row(command, scanner, name):
    records = {"chr1": RECORDS["chr1"], "chr2": "ACGTN" + random_dna(300)}
    Path("genome.fa").write_text(fasta(records))
    assert main([*command, "-o", name]) == 0
    rows = printed("bedtools", "getfasta", "-s", "-tab", "-fi", "genome.fa", "-bed", name)
    assert rows.upper().split()[1::2] == [b"A"] * scanner.expected(records).count(b"\n")


@pytest.mark.skipif(not os.path.isdir("/proc/self/task"), reason="counts threads in /proc")
@pytest.mark.parametrize("threads", [1, 2])
def test_a_bare_environment_works_with_no_cache_and_no_more_threads(command, scanner, threads):
    Path("genome.fa").write_bytes(gzip.compress(LONG.encode(), 1))
    with subprocess.Popen(
        [sys.executable, "-m", "sixmascan", *command, "--threads", str(threads)],
        env={
            "PYTHONPATH": os.pathsep.join(sys.path),
            "LC_ALL": "C",
            "TMPDIR": os.getcwd(),
            "XDG_CACHE_HOME": os.getcwd(),
        },
        stdout=subprocess.PIPE,
    ) as process:
        process.stdout.readline()
        assert len(os.listdir(f"/proc/{process.pid}/task")) <= threads
        process.stdout.read()
    assert (process.returncode, os.listdir()) == (0, ["genome.fa"])
