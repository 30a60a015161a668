"""Rerun the experiments of 6mA-StackingCV and i6mA-vote, and print them as Markdown tables."""

import argparse
from pathlib import Path

from benchmarks.papers import holdouts, independent, tsne, vote
from benchmarks.papers.study import Study
from benchmarks.speed.timing import print_table
from sixmascan.errors import SixmascanError
from sixmascan.training.jobs import one_thread

EXPERIMENTS = {
    "bundled": independent.bundled,
    "variants": independent.variants,
    "encodings": holdouts.encodings,
    "learners": holdouts.learners,
    "species": independent.across_species,
    "snn6ma": independent.snn6ma,
    "vote": vote.voters,
    "tsne": tsne.tsne,
}
SAMPLES = {
    "svm_windows": "for the SVM in the backward search",
    "species_windows": "of rice or Arabidopsis to train on",
    "vote_windows": "for i6mA-vote's cross-validation",
    "tsne_windows": "for t-SNE",
}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.papers", description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="the data folder, as docs/models.md lays it out")
    add("--only", nargs="+", choices=EXPERIMENTS, default=EXPERIMENTS, help="(default: all)")
    work_help = "keeps predictions, so that a run resumes (default: %(default)s)"
    add("--work", type=Path, default=Path("build/papers"), help=work_help)
    add("--seed", type=int, default=Study.seed, help="for samples, splits and learners")
    samples = parser.add_argument_group("the most windows that a slow step uses; 0 is all")
    for name, purpose in SAMPLES.items():
        samples.add_argument(
            "--" + name.replace("_", "-"),
            type=int,
            default=getattr(Study, name),
            metavar="N",
            help=f"{purpose} (default: %(default)s)",
        )
    options = vars(parser.parse_args(arguments))
    if min(options[name] for name in ("seed", *SAMPLES)) < 0:
        parser.error("the seed and the numbers of windows must be 0 or more")
    chosen = options.pop("only")
    study = Study(**options)

    try:
        study.work.mkdir(parents=True, exist_ok=True)
        with one_thread():
            for name in chosen:
                for table in EXPERIMENTS[name](study):
                    print(f"\n{table.title}")
                    print_table(table.header, table.rows)
    except (SixmascanError, OSError) as error:
        parser.exit(1, f"{parser.prog}: {error}\n")


if __name__ == "__main__":
    main()
