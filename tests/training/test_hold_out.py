"""Under any mix of options, nothing that is fitted on overlaps a held-out stretch."""

import random

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from helpers import fasta, naive_sites, random_dna
from labelled_data import bed, saved, texts
from sixmascan import score_windows, train
from sixmascan.errors import InputError
from sixmascan.labels.holdout import HELD_OUT, ON_A_BORDER, HoldOut
from sixmascan.labels.sets import label_sets
from sixmascan.labels.training_data import Wishes, gather
from sixmascan.packed import unpack

RECORDS = {"one": random_dna(40_000, 1), "two": random_dna(20_000, 2)}
WINDOW_OF = {(name, at, strand): window for name, at, strand, window in naive_sites(RECORDS)}
# Four sites in five cannot be learnt, but can be learnt by heart.
SITES = sorted(
    {
        *random.Random(0).sample(list(WINDOW_OF), 400),
        *random.Random(0).sample([x for x in WINDOW_OF if WINDOW_OF[x][19:23] == "GAGG"], 100),
    }
)
COMPLEMENT = str.maketrans("ACGT", "TGCA")
WAYS = (
    "again",
    "replicate",
    "copy",
    "reordered",
    "reversed",
    "excerpt",
    "windows",
    "pair",
    "background",
    "related",
)


@pytest.fixture(scope="module")
def keywords_for(tmp_path_factory):
    """The genome with its sites, and then the same sites or sequence again in the chosen ways."""
    folder = tmp_path_factory.mktemp("labels")
    genome, sites = saved(folder, "g.fa", fasta(RECORDS)), saved(folder, "s.bed", bed(SITES))
    windows = [WINDOW_OF[site] for site in SITES]
    others = [WINDOW_OF[site] for site in list(WINDOW_OF)[::70] if site not in SITES]
    rows = [f"{x}\t{label}\n" for label, group in enumerate([others, windows]) for x in group]
    labelled = saved(folder, "w.tsv", "".join(rows))
    backwards = {name: bases.translate(COMPLEMENT)[::-1] for name, bases in RECORDS.items()}
    flipped = [(x, len(RECORDS[x]) - 1 - at, "+-"[strand == "+"]) for x, at, strand in SITES]
    excerpt = saved(folder, "excerpt.fa", fasta({"two": RECORDS["two"]}))
    reordered = saved(folder, "reordered.fa", fasta(dict(reversed(RECORDS.items()))))
    ways = {
        "again": {"genome": genome, "sites": sites},
        "replicate": {"genome": genome, "sites": saved(folder, "r.bed", bed(SITES[::2]))},
        "copy": {"genome": saved(folder, "copy.fa", fasta(RECORDS).lower()), "sites": sites},
        "reordered": {"genome": reordered, "sites": sites},
        "reversed": {
            "genome": saved(folder, "reversed.fa", fasta(backwards)),
            "sites": saved(folder, "reversed.bed", bed(flipped)),
        },
        "excerpt": {
            "genome": excerpt,
            "sites": saved(folder, "excerpt.bed", bed(x for x in SITES if x[0] == "two")),
        },
        "windows": {"windows": labelled},
        "pair": {
            "positives": saved(folder, "p.txt", "".join(f">p\n{x}\n" for x in windows)),
            "negatives": saved(folder, "n.txt", "".join(f">n\n{x}\n" for x in others)),
        },
        "related": {"related": labelled},
        "background": {"background": reordered},
    }

    def keywords(chosen):
        given = {"genome": [genome], "sites": [sites]}
        for way in chosen:
            for keyword, path in ways[way].items():
                given.setdefault(keyword, []).append(path)
        return given

    return keywords


def gathered(keywords, seed=0):
    others = keywords.pop("background", []), keywords.pop("related", [])
    return gather(label_sets(**keywords), *others, Wishes(seed, None, True, False, False), 1)


def bases_under(windows):
    place_of = {window: site for site, window in WINDOW_OF.items()}
    centres = (place_of[window] for window in texts(windows))
    covered = {name: np.zeros(len(bases), bool) for name, bases in RECORDS.items()}
    for name, at, _ in centres:
        covered[name][at - 20 : at + 21] = True
    return np.concatenate(list(covered.values()))


@settings(max_examples=25)
@given(st.lists(st.sampled_from(WAYS), unique=True, max_size=5), st.integers(0, 99))
def test_no_fitted_window_shares_a_base_with_a_held_out_one(keywords_for, ways, seed):
    data = gathered(keywords_for(ways), seed)
    fitted = [data.labelled.windows, *data.related]
    fitted += [unpack(x.windows) for x in data.genome_negatives]
    held, used = bases_under(unpack(data.held_out.windows)), bases_under(np.concatenate(fitted))
    assert held.mean() > 0.1
    assert used.mean() > 0.3
    assert not (held & used).any()


@settings(max_examples=3)
@example(["again"])
@example(["windows"])
@example(["reversed", "pair"])
@given(st.lists(st.sampled_from(WAYS[:-1]), unique=True, min_size=2, max_size=4))
def test_labels_that_cannot_be_learnt_never_lift_the_figures(keywords_for, ways):
    # This recipe learns its sites by heart quickest.
    result = train(**keywords_for(ways), recipe="stackingcv", second_layer="logistic")
    # The best that can be done is 0.6, with a standard error of 0.035.
    assert result.figures["auc"] < 0.7
    # A leak would show, since the model does know the sites that it was fitted on.
    fitted = result.data.labelled
    scores = result.fitted.outputs(fitted.windows[fitted.labels])[:, 0]
    assert np.mean(scores > 0.5) > 0.9


def test_replicates_and_copies_of_a_genome_share_one_hold_out(keywords_for):
    alone, repeated = (gathered(keywords_for(x)) for x in ([], ["again", "replicate", "copy"]))
    assert np.array_equal(alone.held_out.windows, repeated.held_out.windows)
    assert np.array_equal(alone.labelled.windows, repeated.labelled.windows)


def test_only_the_measured_part_is_fitted_on_or_held_out(keywords_for, tmp_path):
    data = gathered({**keywords_for([]), "bed": saved(tmp_path, "part.bed", "one\t0\t30000\n")})
    windows = [unpack(x.windows) for x in (data.held_out, *data.genome_negatives)]
    windows += map(unpack, data.background.parts)
    covered = bases_under(np.concatenate([data.labelled.windows, *windows]))
    assert covered[:30_000].mean() > 0.9
    assert not covered[30_021:].any()


def test_the_stated_yield_is_that_of_the_held_out_stretches(keywords_for, short_lessons):
    result = train(**keywords_for([]), trees=8, species="Randomia")
    held, model = result.data.held_out, result.model
    scores = score_windows(unpack(held.windows), model)
    for fpr in (0.3, 0.05):
        called = scores >= model.cut_at_fpr(fpr) / 1e6
        assert model.expected(model.cut_at_fpr(fpr)) == (
            pytest.approx(called[held.labels].mean()),
            pytest.approx(held.labels[called].mean(), rel=0.02),
            "Randomia",
        )
    assert model.expected(model.cut).recall == result.figures["default_cut"]["recall"]
    assert result.figures["auc"] < 0.7


def test_a_genome_of_nothing_but_copies_gives_a_model_with_no_figures(tmp_path, short_lessons):
    copies = {f"copy{i}": RECORDS["two"][:1500] for i in range(101)}
    sites = random.Random(0).sample([site[:3] for site in naive_sites(copies)], 300)
    genome, listed = saved(tmp_path, "g.fa", fasta(copies)), saved(tmp_path, "s.bed", bed(sites))
    result = train(genome=genome, sites=listed, trees=8)
    assert result.figures is None
    assert result.model.expected(result.model.cut).recall is None
    assert any("no held-out figures" in note for note in result.model.about["data"])


@given(st.integers(0, 99), st.integers(20_000, 10**7))
def test_every_part_gets_sites_and_windows_of_two_parts_never_meet(seed, size):
    rng = np.random.default_rng(seed)
    sites = rng.integers(20, size - 20, 200)
    hold_out = HoldOut.dealt(sites, size, size, rng, "genome")
    assert set(hold_out.part(sites)) >= set(range(HELD_OUT + 1))
    centres = np.arange(20, min(size - 20, 200_000))
    centres = centres[hold_out.part(centres) != ON_A_BORDER]
    assert (np.diff(centres)[np.diff(hold_out.part(centres)) != 0] >= 41).all()


def test_sites_in_one_place_are_too_few_to_hold_out():
    with pytest.raises(InputError, match="fewer than 6 stretches"):
        HoldOut.dealt(np.arange(100, 300), 10**5, 10**5, np.random.default_rng(0), "genome")
