import numpy as np
import pytest

from helpers import fasta, naive_sites, random_dna, random_model
from labelled_data import bed, gatc_genome, pileup_row, texts
from sixmascan import score_windows
from sixmascan.errors import InputError
from sixmascan.evaluation import evaluate
from sixmascan.evaluation.metrics import Ranking
from sixmascan.formats.readers.measured import UNCERTAIN, read_measured
from sixmascan.labels import genomes
from sixmascan.training.examples import HELD_OUT, Stretches

RECORDS, SITES = gatc_genome(12_000)
RECORDS["gappy"] = random_dna(900, 3, "ACGT" * 30 + "N").lower()
WINDOW_OF = {(name, at, strand): window for name, at, strand, window in naive_sites(RECORDS)}
SCORABLE = [site for site in SITES if site in WINDOW_OF]
OTHERS = [site for site in WINDOW_OF if site not in set(SITES)]


@pytest.fixture
def read(tmp_path):
    (tmp_path / "genome.fa").write_text(fasta(RECORDS))

    def with_sites(text):
        (tmp_path / "sites").write_text(text)
        return genomes.read_measured_genome(
            tmp_path / "genome.fa", read_measured(tmp_path / "sites")
        )

    return with_sites


def positives(genome):
    return texts(genome.windows(genome.sites()))


def negatives(genome):
    return texts(genome.windows(genome.sample_negatives(10**9, np.random.default_rng(0))))


def windows_of(sites):
    return [WINDOW_OF[site] for site in sites]


def gff(sites):
    rows = (
        f"{name}\tkinModCall\tm6A\t{at + 1}\t{at + 1}\t40\t{strand}\t.\tcoverage=30\n"
        for name, at, strand in sites
    )
    return "##gff-version 3\n" + "".join(rows)


FORMS = {
    "BED6": bed(SITES),
    "BED3": "".join(f"{name}\t{at}\t{at + 1}\n" for name, at, _ in SITES),
    "unsorted and repeated": bed(SITES[::-1] + SITES[:5]),
    "GFF": gff(SITES),
    "filtered bedMethyl": "".join(pileup_row(*site, 20, 90) for site in SITES),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("block", [97, 1 << 20])
def test_every_form_of_sites_labels_the_adenines_of_a_naive_search(read, form, block, monkeypatch):
    monkeypatch.setattr(genomes, "BLOCK", block)
    genome = read(FORMS[form])
    assert positives(genome) == windows_of(SCORABLE)
    assert negatives(genome) == windows_of(OTHERS)


def test_a_pileup_gives_negatives_only_where_it_saw_no_methylation(read):
    rows = [pileup_row(*site, 20, 90) for site in SCORABLE]
    rows += [pileup_row(*site, 20, 0) for site in OTHERS[:900]]
    rows += [pileup_row(*site, 3, 0) for site in OTHERS[900:950]]
    rows += [pileup_row(*site, 20, 30) for site in OTHERS[950:999]]
    rows += [pileup_row("one", RECORDS["one"].index("G", 50), "+", 20, 0)]
    genome = read("".join(rows))
    assert positives(genome) == windows_of(SCORABLE)
    assert negatives(genome) == windows_of(OTHERS[:900])
    assert "50 with too little coverage" in genome.describe()
    assert "unlisted adenines are left out" in genome.describe()


def test_sites_that_cannot_be_used_are_counted(read):
    at_the_end = ("one", RECORDS["one"].rindex("A"), "+")
    variant = ("one", RECORDS["one"].index("G", 50), "+")
    sites = [*SCORABLE, SCORABLE[0], at_the_end, variant]
    genome = read("".join(pileup_row(*site, 20, 90) for site in sites))
    dropped = "dropped sites: 1 not on an A, 1 repeated, 1 too near an end or an unknown base"
    assert dropped in genome.describe()


FLIPPED = {"+": "-", "-": "+"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda name, at, strand: (name, at + 1, strand), r"\(100.0%\).*seem to count from 1"),
        (lambda name, at, strand: (name, at - 1, strand), "add 1"),
        (lambda name, at, strand: (name, at, FLIPPED[strand]), r"swap \+ and -"),
        (lambda name, at, strand: (name, at, "+"), r"\(50.0%\).*strands are ignored"),
        (lambda name, at, strand: (name, at // 2, strand), "on this assembly"),
        (lambda name, at, strand: (name, at + 10**6, strand), "line 1: .*past the end of .one"),
        (lambda name, at, strand: (name.replace("two", "2"), at, strand), "1 of the 2 .*2.*one"),
    ],
)
def test_sites_that_do_not_fit_the_genome_are_refused_with_the_likely_cause(read, change, message):
    with pytest.raises(InputError, match=message):
        read(bed([change(*site) for site in SITES]))


@pytest.mark.parametrize("seed", range(3))
def test_windows_of_different_parts_never_share_a_base(read, seed):
    rng = np.random.default_rng(seed)
    stretches = Stretches.of(read(bed(SITES)), rng)
    known = np.flatnonzero(stretches.genome.state != UNCERTAIN)
    held = np.flatnonzero(stretches.held_out().state != UNCERTAIN)
    fitted = np.setdiff1d(known, held)
    examples = stretches.examples(known, False)
    assert texts(examples.windows) == texts(stretches.genome.windows(fitted))

    part = np.full(len(known), HELD_OUT)
    part[np.isin(known, fitted)] = examples.fold
    assert np.diff(known)[np.diff(part) != 0].min() >= 41
    assert set(part[np.isin(known, stretches.genome.sites())]) == set(range(6))


def test_sites_in_one_place_are_too_few_to_hold_out(read):
    with pytest.raises(InputError, match="fewer than 6 stretches"):
        Stretches.of(read(bed(SCORABLE[:4])), np.random.default_rng(0))


@pytest.mark.parametrize("threads", [1, 2])
def test_a_genome_ranks_as_its_windows_do(read, threads, monkeypatch):
    monkeypatch.setattr(evaluate, "BLOCK", 3001)
    model = random_model()
    labels = [True] * len(SCORABLE) + [False] * len(OTHERS)
    expected = Ranking.of(labels, score_windows(windows_of(SCORABLE + OTHERS), model))
    found = evaluate.evaluate(model, read(bed(SITES)), threads).ranking
    for field in ("cuts", "true", "false"):
        assert getattr(found, field).tolist() == getattr(expected, field).tolist()
