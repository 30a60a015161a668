"""What each bundled model is trained on."""

import shlex
from dataclasses import dataclass

from benchmarks.models.data import Keywords, listed, measured, rosaceae
from sixmascan.model.store import VARIANT_ENCODINGS, VARIANT_LEARNERS

ARABIDOPSIS_WINDOWS = "arabidopsis/windows.deepm6a.tsv.gz"
METHSMRT_WINDOWS = "arabidopsis/windows.methsmrt.tsv.gz"
ARABIDOPSIS_GENOME = "arabidopsis/chr5.fa.gz"
DROSOPHILA_WINDOWS = "drosophila/windows.deepm6a.tsv.gz"
RICE_WINDOWS, RICE_GENOME = "rice/windows.tsv.gz", "genomes/rice_1Mb.fa.gz"

# A model credits each entry whose key occurs in its command.
CREDITS = {
    "rosaceae.train": "Rosaceae windows: Hasan et al. 2021, from MDR (Liu et al. 2019), as cleaned "
    "by Teng et al. 2022",
    RICE_WINDOWS: "Rice windows: Lv et al. 2019, from the calls of Zhou et al. 2018",
    RICE_GENOME: "Rice genome: 1 Mb of Nipponbare chromosome 2 (MSU7)",
    ARABIDOPSIS_WINDOWS: "Arabidopsis sites: Tan et al. 2020 (DeepM6A)",
    METHSMRT_WINDOWS: "More Arabidopsis windows: Hasan et al. 2021, from MethSMRT (Ye et al. 2017)",
    ARABIDOPSIS_GENOME: "Arabidopsis genome: TAIR10 chromosome 5",
    "arabidopsis/tune": "More Arabidopsis genome: chromosome 1 from 5 to 10 Mb",
    DROSOPHILA_WINDOWS: "Drosophila sites: Tan et al. 2020 (DeepM6A)",
    "drosophila/train": "Drosophila genome: the first 7 Mb of arm 2R (BDGP release 5)",
    "drosophila/windows.idna": "More Drosophila windows: Lv et al. 2020 (iDNA-MS)",
    "celegans/": "C. elegans sites: Lv et al. 2020 (iDNA-MS); genome: WormBase ce10, chromosomes I "
    "to IV",
    "yeast/": "Yeast sites: Lv et al. 2020 (iDNA-MS); genome: SGD R64, chromosomes I to XI",
    "human/": "Human windows: Lv et al. 2020 (iDNA-MS); genome: 10 Mb of GRCh37 chromosome X",
    "tetrahymena/": "Tetrahymena windows: Lv et al. 2020 (iDNA-MS)",
    "stackingcv": "Method: Huang, Huang and Luo 2023, doi:10.1186/s13040-023-00348-8",
    "i6ma-vote": "Method: Teng et al. 2022, doi:10.3389/fpls.2022.845835",
}


@dataclass(frozen=True)
class Bundled:
    summary: str
    keywords: Keywords  # of `sixmascan.train`
    # Keywords of `sixmascan.evaluate`, for figures in place of those that training gave.
    tests: tuple[Keywords, ...] = ()
    organisms: str | None = None  # if it is for more than the species that it was measured on

    @property
    def command(self) -> str:
        """The command that trains the same model, when it is run in the data folder."""
        words = ["sixmascan", "train"]
        for keyword, value in self.keywords.items():
            flag = "--" + keyword.replace("_", "-")
            if value is True:
                words.append(flag)
            elif keyword == "weights":
                words += [flag, *map(str, value)]
            else:
                words += [word for item in listed(value) for word in (flag, str(item))]
        return shlex.join(words)


def for_scanning(species: str, **keywords: object) -> Keywords:
    """Every species model is distilled thoroughly, and calls one adenine in a thousand."""
    return {**keywords, "distil": True, "fpr": keywords.get("fpr", 0.001), "species": species}


_PUBLISHED_TESTS = (
    rosaceae("test"),
    {"windows": "published/rice.tsv.gz"},
    measured("arabidopsis", "eval"),
)

MODELS = {
    "plant": Bundled(
        "the default, for any plant; trained on Arabidopsis, Rosaceae and rice",
        for_scanning(
            "Arabidopsis thaliana",
            **rosaceae("train"),
            windows=[ARABIDOPSIS_WINDOWS, RICE_WINDOWS],
            **measured("arabidopsis", "chr5"),
            weights=[4, 10, 2, 2],  # chromosome 5's sites are among the windows, and count once
            background=[ARABIDOPSIS_GENOME, RICE_GENOME],
            trees=700,
        ),
        organisms="plants",
    ),
    "arabidopsis": Bundled(
        "for Arabidopsis thaliana",
        for_scanning(
            "Arabidopsis thaliana",
            windows=ARABIDOPSIS_WINDOWS,
            **measured("arabidopsis", "chr5", "tune"),
            related=[METHSMRT_WINDOWS, DROSOPHILA_WINDOWS],
        ),
    ),
    "rice": Bundled(
        "for rice, Oryza sativa",
        for_scanning("Oryza sativa", windows=RICE_WINDOWS, background=RICE_GENOME),
    ),
    "rosaceae": Bundled(
        "for the rose family; trained on strawberry and rose",
        for_scanning("Rosaceae", **rosaceae("train"), background=[ARABIDOPSIS_GENOME, RICE_GENOME]),
    ),
    "drosophila": Bundled(
        "for the fruit fly, Drosophila melanogaster",
        for_scanning(
            "Drosophila melanogaster",
            windows=DROSOPHILA_WINDOWS,
            **measured("drosophila", "train"),
            related="drosophila/windows.idna_ms.tsv.gz",
        ),
    ),
    "celegans": Bundled(
        "for the nematode Caenorhabditis elegans",
        for_scanning(
            "Caenorhabditis elegans",
            **measured("celegans", "train", "tune"),
            related=[ARABIDOPSIS_WINDOWS, DROSOPHILA_WINDOWS],
        ),
    ),
    "yeast": Bundled(
        "for baker's yeast, Saccharomyces cerevisiae",
        for_scanning(
            "Saccharomyces cerevisiae",
            **measured("yeast", "train", "tune"),
            related=[ARABIDOPSIS_WINDOWS, "human/windows.tsv.gz"],
        ),
    ),
    "human": Bundled(
        "for human DNA",
        for_scanning(
            "Homo sapiens",
            windows="human/windows.tsv.gz",
            background="human/train.fa.gz",
            related=[ARABIDOPSIS_WINDOWS, METHSMRT_WINDOWS, DROSOPHILA_WINDOWS],
        ),
    ),
    "tetrahymena": Bundled(
        "for the ciliate Tetrahymena thermophila",
        # Its background is a few thousand windows, and about one adenine in a hundred is a site.
        for_scanning(
            "Tetrahymena thermophila",
            windows="tetrahymena/windows.tsv.gz",
            random_negatives=True,
            trees=400,
            fpr=0.01,
        ),
    ),
    "i6ma-vote": Bundled(
        "i6mA-vote as published, for windows rather than genomes",
        {**rosaceae("train"), "recipe": "i6ma-vote"},
        _PUBLISHED_TESTS,
    ),
    **{
        f"stackingcv-{encodings}-{learner}": Bundled(
            "6mA-StackingCV as published, for windows rather than genomes"
            if (encodings, learner) == ("onehot+eiip", "svm")
            else "a published variant of 6mA-StackingCV",
            {
                **rosaceae("train"),
                "recipe": "stackingcv",
                "encodings": encodings,
                "second_layer": learner,
            },
            _PUBLISHED_TESTS,
        )
        for encodings in VARIANT_ENCODINGS
        for learner in VARIANT_LEARNERS
    },
}
