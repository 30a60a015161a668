"""What `evaluate` found for all its models, as JSON and as a page."""

from collections.abc import Mapping
from dataclasses import dataclass

from sixmascan.evaluation.by_gene import ByGene
from sixmascan.evaluation.figures import Evaluation, Figures
from sixmascan.evaluation.page import accuracy_page
from sixmascan.evaluation.wording import seen_in_words, seen_warning
from sixmascan.model.base import Model
from sixmascan.report.comparison import comparison_section
from sixmascan.report.model import Counts

SCHEMA_VERSION = 1


@dataclass(frozen=True, eq=False)
class Outcome:
    """Each mapping is by the model's name."""

    labels: str  # what they held, in words
    models: Mapping[str, Model]
    evaluations: Mapping[str, Evaluation]
    by_gene: Mapping[str, ByGene]  # empty without an annotation

    def as_json(self) -> Figures:
        objects = [
            {"schema_version": SCHEMA_VERSION, "model": name, **evaluation.as_json()}
            | ({"annotation": self.by_gene[name].as_json()} if self.by_gene else {})
            for name, evaluation in self.evaluations.items()
        ]
        return objects[0] if len(objects) == 1 else {"models": objects}

    def warnings(self) -> list[str]:
        found = (seen_warning(name, x.seen) for name, x in self.evaluations.items())
        return [warning for warning in found if warning]

    def page(self, site_bases: Counts, negative_bases: Counts) -> str:
        facts = [("Labels", self.labels)]
        for name, model in self.models.items():
            if model.organisms:
                facts.append(("Model", f"{name} is for {model.organisms}"))
        for name, evaluation in self.evaluations.items():
            facts.append(("Seen in training", f"{name}: {seen_in_words(evaluation.seen)}"))
        return accuracy_page(
            f"Evaluation of {', '.join(self.models)}",
            facts,
            self.evaluations,
            site_bases,
            negative_bases,
            warnings=self.warnings(),
            gene_section=comparison_section(self.by_gene) if self.by_gene else "",
        )
