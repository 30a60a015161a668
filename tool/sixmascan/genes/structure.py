"""From an annotation's rows to its genes, and to the spans of their features.

What the file leaves out is derived: genes from their transcripts, exons from the CDS and UTRs,
and UTRs from the exons and the CDS.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from sixmascan.arrays import Integers, ranges
from sixmascan.counting import ROOM, distinct
from sixmascan.errors import InputError
from sixmascan.formats.readers import gff_types as types
from sixmascan.formats.readers.gff import GffRows
from sixmascan.terms import StrPath

_DEEPEST = 10  # generations from an exon to its gene. Real files have up to three


class Spans(NamedTuple):
    owner: NDArray[Any]  # a gene's number, or a node's until the genes are known
    start: Integers
    end: Integers

    def where(self, chosen: NDArray[Any]) -> "Spans":
        return Spans(*(column[chosen] for column in self))

    def filled(self) -> "Spans":
        return self.where(self.start < self.end)


def joined(*parts: Spans) -> Spans:
    return Spans(*map(np.concatenate, zip(*parts, strict=True)))


@dataclass(frozen=True, eq=False)
class Genes:
    """In the order in which the file first names their sequences, and then by position."""

    identifier: list[str]
    name: list[str]  # the identifier, if the gene has no name
    sequence: Integers  # indexes into the annotation's sequences
    start: Integers  # as in BED
    end: Integers
    strand: Integers  # 1, -1, or 0 if it is unknown or the gene has parts on both
    line: Integers  # where the file first names it
    is_coding: NDArray[np.bool_]
    has_parts: NDArray[np.bool_]  # some base of it is in an exon or a CDS
    is_split: NDArray[np.bool_]  # it has several rows of its own, as a trans-spliced gene does

    def __len__(self) -> int:
        return len(self.identifier)


def gene_structure(rows: GffRows, path: StrPath) -> tuple[Genes, dict[str, Spans]]:
    """The genes, and the spans of `cds`, `utr5`, `utr3`, `exon` and `gene`, which may overlap."""
    spans = Spans(np.asarray(rows.node), np.asarray(rows.start), np.asarray(rows.end))
    kind, strand, nodes = np.asarray(rows.kind), np.asarray(rows.strand), len(rows.identifier)
    is_part = np.isin(kind, (*types.CODING, *types.EXON_LIKE))
    is_in_gene = np.asarray(rows.node_kind) != types.OTHER
    is_in_gene[spans.owner[is_part]] = True
    node, top = _ancestors(rows, np.flatnonzero(is_in_gene), path)
    if not len(node):
        raise InputError(
            path, "there is no gene, transcript or CDS in it; give the annotation of genes"
        )

    # A gene lies where its own rows say, or else it reaches as far as all that belongs to it.
    is_own = (kind == types.GENE) & _marked(top, nodes)[spans.owner]
    has_own = _marked(spans.owner[is_own], nodes)
    telling = np.where(has_own[spans.owner], is_own, kind != types.OTHER)
    of_node = _Extents.of(spans.where(telling), strand[telling], nodes)
    decides = (node == top) | ~has_own[top]
    extents = of_node.gathered(node[decides], top[decides])

    sequence = np.asarray(rows.node_sequence, np.int64)
    tops = distinct(top)
    tops = tops[np.lexsort((extents.end[tops], extents.start[tops], sequence[tops]))]
    number = np.zeros(nodes, np.int32)
    number[tops] = np.arange(len(tops))

    def of_genes(found: Spans) -> Spans:
        """A span of a transcript counts for each gene that the transcript belongs to."""
        row, pair = _matches(found.owner, node, nodes)
        return Spans(number[top[pair]], found.start[row], found.end[row])

    transcribed = _transcribed(spans, kind, strand, nodes)
    if rows.is_gtf:
        stops = _unlisted_stops(transcribed["utr3"], spans.owner[kind == types.STOP_CODON], nodes)
        transcribed["cds"] = joined(transcribed["cds"], stops)
    features = {feature: of_genes(transcribed.pop(feature)) for feature in list(transcribed)}
    has_parts = _marked(np.concatenate([x.owner for x in features.values()]), len(tops))
    derived = tops[~has_own[tops]]
    whole = joined(
        spans.where(is_own), Spans(derived, extents.start[derived], extents.end[derived])
    )
    features["gene"] = _merged(whole._replace(owner=number[whole.owner]))
    identifiers = [unescaped(rows.identifier[x]) for x in tops.tolist()]
    names = (rows.name.get(x) for x in tops.tolist())
    genes = Genes(
        identifier=identifiers,
        name=[unescaped(x) if x else y for x, y in zip(names, identifiers, strict=True)],
        sequence=sequence[tops],
        start=extents.start[tops],
        end=extents.end[tops],
        strand=extents.strand[tops],
        line=np.asarray(rows.node_line)[tops],
        is_coding=_marked(features["cds"].owner, len(tops)),
        has_parts=has_parts,
        is_split=np.bincount(features["gene"].owner) > 1,
    )
    return genes, features


def unescaped(text: str) -> str:
    """GFF3 writes a comma as %2C, and so on."""
    return unquote(text, errors="surrogateescape")


def _marked(indexes: NDArray[Any], size: int) -> NDArray[np.bool_]:
    marks = np.zeros(size, bool)
    marks[indexes] = True
    return marks


def _matches(wanted: NDArray[Any], ascending: Integers, nodes: int) -> tuple[Integers, Integers]:
    """Every pair of an index into `wanted` and an index into `ascending` with the same node."""
    firsts = np.searchsorted(ascending, np.arange(nodes + 1))
    return ranges(firsts[wanted], firsts[wanted + 1])


def _ancestors(rows: GffRows, node: Integers, path: StrPath) -> tuple[Integers, Integers]:
    """Pairs of a node and a gene that it belongs to, ordered by node. A gene belongs to itself."""
    nodes, is_gene = len(rows.identifier), np.asarray(rows.node_kind) == types.GENE
    child, parent = np.asarray(rows.links, np.int64).reshape(-1, 2).T
    climbs = ~is_gene[child] | is_gene[parent]  # not from a gene up to its operon
    child, parent = np.divmod(distinct((child * nodes + parent)[climbs]), nodes)
    has_parent = _marked(child, nodes)
    reached, pairs = node, []
    for _ in range(_DEEPEST):
        pairs.append((node * nodes + reached)[~has_parent[reached]])
        which, link = _matches(reached, child, nodes)
        node, reached = np.divmod(distinct(node[which] * nodes + parent[link]), nodes)
        if not len(node):
            break
    else:
        problem = "this feature is among its own parents, or theirs; repair their Parent attributes"
        raise InputError(path, problem, rows.node_line[reached[0]])
    node, top = np.divmod(distinct(np.concatenate(pairs)), nodes)
    return node, top


class _Extents(NamedTuple):
    """For each node, how far some of its rows reach. With no such row, it ends before it starts."""

    start: Integers
    end: Integers
    on_plus: NDArray[np.bool_]
    on_minus: NDArray[np.bool_]

    @classmethod
    def of(cls, spans: Spans, strand: NDArray[np.int8], nodes: int) -> "_Extents":
        return cls(spans.start, spans.end, strand > 0, strand < 0)._reduced(spans.owner, nodes)

    def gathered(self, node: Integers, top: Integers) -> "_Extents":
        """How far the rows of all these nodes reach, for each `top`."""
        chosen = _Extents(self.start[node], self.end[node], self.on_plus[node], self.on_minus[node])
        return chosen._reduced(top, len(self.start))

    def _reduced(self, owner: NDArray[Any], nodes: int) -> "_Extents":
        start, end = np.full(nodes, ROOM), np.zeros(nodes, np.int64)
        np.minimum.at(start, owner, self.start)
        np.maximum.at(end, owner, self.end)
        plus, minus = (_marked(owner[x], nodes) for x in self[2:])
        return _Extents(start, end, plus, minus)

    @property
    def strand(self) -> Integers:
        return self.on_plus.astype(np.int64) - self.on_minus


def _transcribed(
    spans: Spans, kind: NDArray[np.int8], strand: NDArray[np.int8], nodes: int
) -> dict[str, Spans]:
    is_coding = np.isin(kind, types.CODING)
    cds = spans.where(is_coding)
    coding = _Extents.of(cds, strand[is_coding], nodes)
    exons = joined(
        spans.where(np.isin(kind, (types.EXON, types.UTR))),
        _unlisted_exons(spans, kind, strand, nodes),
    )
    # With no CDS, or none on one strand, there is no telling which UTR is which.
    side = coding.strand[exons.owner]
    sided = exons.where(side != 0)
    is_plus = side[side != 0] > 0
    left = sided._replace(end=np.minimum(sided.end, coding.start[sided.owner]))
    right = sided._replace(start=np.maximum(sided.start, coding.end[sided.owner]))

    def utr(listed: int, is_left: NDArray[np.bool_]) -> Spans:
        return joined(
            spans.where(kind == listed),
            left.where(is_left & (left.start < left.end)),
            right.where(~is_left & (right.start < right.end)),
        )

    return {
        "cds": cds,
        "utr5": utr(types.UTR5, is_plus),
        "utr3": utr(types.UTR3, ~is_plus),
        "exon": exons.where(side == 0),
    }


def _unlisted_exons(
    spans: Spans, kind: NDArray[np.int8], strand: NDArray[np.int8], nodes: int
) -> Spans:
    """A transcript with no exon rows is taken to have no intron outside its CDS and UTRs."""
    has_exons = _marked(spans.owner[kind == types.EXON], nodes)
    bare = spans.where((kind == types.TRANSCRIPT) & ~has_exons[spans.owner])
    is_part = np.isin(kind, (*types.CODING, *types.EXON_LIKE)) & ~has_exons[spans.owner]
    listed = _Extents.of(spans.where(is_part), strand[is_part], nodes)
    return joined(
        bare._replace(end=np.minimum(bare.end, listed.start[bare.owner])),
        bare._replace(start=np.maximum(bare.start, listed.end[bare.owner])),
    ).filled()


def _unlisted_stops(utr3: Spans, with_stop: NDArray[Any], nodes: int) -> Spans:
    """NCBI's GTF takes the last codon off a partial CDS too, but then lists no stop codon.

    A file with no stop codon at all may keep them in the CDS, so nothing is taken from its UTRs.
    """
    is_stop = np.bincount(utr3.owner, utr3.end - utr3.start, nodes) == 3
    is_stop[with_stop] = False
    return utr3.where(is_stop[utr3.owner] & (len(with_stop) > 0))


def _merged(spans: Spans) -> Spans:
    """Each owner's spans without overlap, so that no base counts twice for a gene."""
    shift = spans.owner.astype(np.int64) * ROOM
    start, end = np.sort(spans.start + shift), np.sort(spans.end + shift)
    gaps = np.flatnonzero(start[1:] > end[:-1])
    owner, start = np.divmod(start[np.append(0, gaps + 1)], ROOM)
    return Spans(owner, start, end[np.append(gaps, -1)] - owner * ROOM)
