"""Train `plant`'s recipe without one of its species, and test it on that species."""

from benchmarks.models import bundle, commands
from sixmascan.evaluation.evaluate import evaluate
from sixmascan.evaluation.wording import accuracy_lines
from sixmascan.model.store import load_model

TESTS = {
    "arabidopsis": bundle.ARABIDOPSIS_TEST,
    "rosaceae": bundle.ROSACEAE_TEST,
    "rice": bundle.RICE,
    "drosophila": bundle.DROSOPHILA_TEST,  # which `plant` itself has never seen
}


def main() -> None:
    parser = commands.parser(__doc__)
    parser.add_argument("--species", nargs="+", choices=TESTS, default=list(TESTS))
    args = parser.parse_args()
    for species in args.species:
        if species in bundle.PLANTS:
            model = commands.train(args.data, bundle.plant(without=species), args.threads).model
        else:
            model = load_model("plant")
        figures = evaluate(model, commands.read(args.data, TESTS[species]), args.threads).as_json()
        print(f"without {species}", *accuracy_lines(figures), sep="\n  ", flush=True)


if __name__ == "__main__":
    main()
