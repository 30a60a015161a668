"""The comparison by feature and along genes, as the lines that `evaluate` prints."""

from typing import Any


def comparison_lines(comparison: dict[str, Any]) -> list[str]:
    """`comparison` is what `ByGene.as_json` gives."""
    genes, sequences = comparison["along_genes"], comparison["along_sequences"]
    tip = genes["end_length"]
    parts = {
        "start": f"gene's first {tip}",
        "body": "gene's body",
        "end": f"gene's last {tip}",
    }
    rows = [(x["feature"], x) for x in comparison["by_feature"]]
    rows += [(parts[x["part"]], x) for x in genes["parts"] if x["part"] in parts]
    lines = [
        "Sites per adenine, over the rate in all that was measured (95% interval):",
        f"  {'':18}{'measured':22}calls",
        *(
            f"  {label:18}{_enrichment(row['measured']):22}{_enrichment(row['calls'])}"
            for label, row in rows
            if row["scored"]
        ),
    ]
    if sequences["spearman"] is not None:
        low, high = sequences["interval"]
        lines.append(
            f"Density of calls and of measured sites, in {len(sequences['bins']):,} bins of "
            f"{sequences['bin_size']:,} bases: Spearman {sequences['spearman']:.2f} "
            f"({low:.2f} to {high:.2f})"
        )
    return lines


def _enrichment(rates: dict[str, Any]) -> str:
    if rates["enrichment"] is None:
        return "NA"
    low, high = rates["interval"]
    return f"{rates['enrichment']:.2f} ({low:.2f} to {high:.2f})"
