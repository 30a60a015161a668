"""The rows of a GFF3 or GTF file that describe genes, and which row belongs to which.

A *node* is whatever rows can name as their own or as their parent: a gene, a transcript. Its
identifier holds only on its own sequence, since joined files repeat identifiers such as g1.
"""

import re
from array import array
from dataclasses import dataclass, field

from sixmascan.errors import InputError
from sixmascan.formats.readers import gff_types as types
from sixmascan.formats.readers.gff_fields import read_fields
from sixmascan.terms import StrPath

LONGEST_NAME = 1000


def _gff3_attribute(key: str) -> re.Pattern[str]:
    # The key comes before the check of what precedes it, since a search for plain text is fastest.
    return re.compile(rf"{key}=(?<![^;\s]{key}=)([^;\t\n]*)")


def _gtf_attribute(key: str) -> re.Pattern[str]:
    at_start = rf"{key}(?<![^;\s]{key})(?<![^;\s] {key})"  # and not a word in another's value
    return re.compile(rf'{at_start} +"?((?<=")[^"]*(?=")|(?<!")[^";\s]+(?=[;\s]|$))')


_ID, _PARENT, _DERIVES_FROM = map(_gff3_attribute, ("ID", "Parent", "Derives_from"))
_GENE_ID, _TRANSCRIPT_ID = map(_gtf_attribute, ("gene_id", "transcript_id"))
_GFF3_NAMES = [_gff3_attribute(key) for key in ("Name", "gene_name", "gene", "locus_tag")]
_GTF_NAMES = [_gtf_attribute(key) for key in ("gene_name", "gene")]
_STARTS_AS_GFF3 = re.compile(r"[\s;]*[^\s=;]+=|\.?\s*$")


@dataclass
class GffRows:
    """Numbers are kept in arrays, since a list of millions of them would take gigabytes."""

    sequences: list[str] = field(default_factory=list)
    circular: dict[int, int] = field(default_factory=dict)  # the lengths of such sequences
    # For each row: its node, what it is (one of `gff_types`), its strand and its BED coordinates.
    node: "array[int]" = field(default_factory=lambda: array("i"))
    kind: "array[int]" = field(default_factory=lambda: array("b"))
    strand: "array[int]" = field(default_factory=lambda: array("b"))
    start: "array[int]" = field(default_factory=lambda: array("q"))
    end: "array[int]" = field(default_factory=lambda: array("q"))
    # For each node. Its kind is OTHER until a row says that it is a gene or a transcript.
    identifier: list[str] = field(default_factory=list)
    node_kind: "array[int]" = field(default_factory=lambda: array("b"))
    node_sequence: "array[int]" = field(default_factory=lambda: array("i"))
    node_line: "array[int]" = field(default_factory=lambda: array("q"))
    name: dict[int, str] = field(default_factory=dict)
    links: "array[int]" = field(default_factory=lambda: array("i"))  # child, parent, child, ...
    is_gtf: bool = False
    without_parent: int = 0  # exon and UTR rows that belong to nothing


def read_gff(path: StrPath) -> GffRows:
    return _Reader(path).read()


class _Reader:
    def __init__(self, path: StrPath) -> None:
        self._path, self._rows, self._line = path, GffRows(), 0
        self._nodes_of_sequence: dict[str, tuple[int, dict[str, int]]] = {}
        self._sequence = -1
        self._nodes: dict[str, int] = {}  # those of the current sequence, by identifier
        # A GTF row that starts as the last one did, up to both identifiers, has the same nodes.
        self._last_gtf_start: str | tuple[()] = ()
        self._last_gtf_nodes: list[int] = []

    def read(self) -> GffRows:
        rows, current = self._rows, None
        kinds: dict[str, int] = {}
        for line, sequence, type_, start, end, strand, attributes in read_fields(self._path):
            self._line = line
            if (kind := kinds.get(type_)) is None:
                kind = kinds[type_] = types.kind_of(type_)
            if kind == types.IGNORED:
                continue
            if sequence != current:
                self._turn_to(current := sequence)
            # The first two cases cover nearly every row, with as little work as will do.
            if attributes.startswith(self._last_gtf_start) and kind != types.GENE:
                nodes = self._last_gtf_nodes
            elif kind in types.PARTS and (parents := _PARENT.search(attributes)):
                nodes = self._parents(parents[1])
            elif _STARTS_AS_GFF3.match(attributes):
                nodes = self._gff3_nodes(kind, attributes, start, end)
            else:
                nodes = self._gtf_nodes(kind, attributes)
            for node in nodes:
                rows.node.append(node)
                rows.kind.append(kind)
                rows.strand.append(strand)
                rows.start.append(start)
                rows.end.append(end)
        return rows

    def _turn_to(self, sequence: str) -> None:
        name = sequence.lstrip("\ufeff").strip()
        if name not in self._nodes_of_sequence:
            self._nodes_of_sequence[name] = len(self._rows.sequences), {}
            self._rows.sequences.append(name)
        self._sequence, self._nodes = self._nodes_of_sequence[name]
        self._last_gtf_start = ()

    def _node(self, identifier: str) -> int:
        node = self._nodes.get(identifier)
        if node is None:
            if len(identifier) > LONGEST_NAME:
                raise self._refusal(f"an identifier has over {LONGEST_NAME:,} characters")
            rows = self._rows
            node = self._nodes[identifier] = len(rows.identifier)
            rows.identifier.append(identifier)
            rows.node_kind.append(types.OTHER)
            rows.node_sequence.append(self._sequence)
            rows.node_line.append(self._line)
        return node

    def _parents(self, listed: str) -> list[int]:
        if (node := self._nodes.get(listed)) is not None:
            return [node]
        # TAIR gives each CDS its protein as a second parent.
        names = [x.strip() for x in listed.split(",") if not x.endswith("-Protein")]
        if not all(names):
            raise self._refusal("Parent is empty; name the transcript or gene, or remove it")
        return [self._node(name) for name in names]

    def _gff3_nodes(self, kind: int, attributes: str, start: int, end: int) -> list[int]:
        """For a row that stands for itself, rather than for a part of its parent."""
        rows = self._rows
        parents = _PARENT.search(attributes)
        if kind == types.TRANSCRIPT:
            parents = parents or _DERIVES_FROM.search(attributes)  # as Araport's miRNAs do
        if not parents and kind not in (types.GENE, types.TRANSCRIPT, types.CDS):
            rows.without_parent += kind in types.EXON_LIKE
            if start == 0 and "Is_circular=true" in attributes:
                rows.circular[self._sequence] = end
            return []
        identifier = _first([_ID], attributes)
        if not identifier and kind == types.OTHER:
            return []
        name = None if parents and kind != types.GENE else _first(_GFF3_NAMES, attributes)
        node = self._node(
            identifier or name or f"{rows.sequences[self._sequence]}:{start + 1}-{end}"
        )
        if kind == types.GENE or rows.node_kind[node] == types.OTHER:
            # Prokka writes a gene as a CDS with no parent, which is then its own transcript.
            rows.node_kind[node] = types.TRANSCRIPT if kind == types.CDS else kind
        if name:
            rows.name.setdefault(node, name)
        if kind == types.GENE:
            rows.identifier[node] = _as_in_gtf(rows.identifier[node], attributes)
        for parent in self._parents(parents[1]) if parents else ():
            if parent != node:
                rows.links.extend((node, parent))
        return [node]

    def _gtf_nodes(self, kind: int, attributes: str) -> list[int]:
        gene, transcript = _GENE_ID.search(attributes), _TRANSCRIPT_ID.search(attributes)
        both_end = max(gene.end(), transcript.end()) + 1 if gene and transcript else 0
        if not (gene and gene[1]):
            gene = transcript
        if not (gene and gene[1]):
            return self._nodes_without_gene_id(kind, attributes)
        is_part = transcript and transcript[1] and kind != types.GENE
        key = f"{gene[1]}\t{transcript[1]}" if transcript and is_part else gene[1]
        rows, node = self._rows, self._node(key)
        if rows.node_kind[node] == types.OTHER or kind == types.GENE:
            parent = self._node(gene[1])
            is_new = rows.node_kind[parent] != types.GENE
            if parent != node:
                rows.node_kind[node] = types.TRANSCRIPT
                rows.links.extend((node, parent))
            rows.node_kind[parent], rows.is_gtf = types.GENE, True
            if (is_new or kind == types.GENE) and (name := _first(_GTF_NAMES, attributes)):
                rows.name[parent] = name
        if is_part and 0 < both_end <= len(attributes):
            self._last_gtf_start, self._last_gtf_nodes = attributes[:both_end], [node]
        return [node]

    def _nodes_without_gene_id(self, kind: int, attributes: str) -> list[int]:
        text = attributes.strip()
        if kind in (types.OTHER, types.MARK):
            return []
        if kind in types.PARTS or len(text.split()) > 1:
            raise self._refusal(
                'column 9 names no gene; GTF needs gene_id "name"; and GFF3 needs ID= or Parent='
            )
        # AUGUSTUS writes only g1 or g1.t1 here. These count if other rows name the same gene.
        return [self._node(text if kind == types.GENE else f"{text.rpartition('.')[0]}\t{text}")]

    def _refusal(self, problem: str) -> InputError:
        return InputError(self._path, problem, self._line)


def _first(patterns: list[re.Pattern[str]], attributes: str) -> str | None:
    for pattern in patterns:
        if (found := pattern.search(attributes)) and (value := found[1].strip()):
            return value
    return None


def _as_in_gtf(identifier: str, attributes: str) -> str:
    """Without the prefix that Ensembl and NCBI add in GFF3 alone, so that both formats agree."""
    prefix, rest = identifier[:5], identifier[5:]
    is_ncbi = prefix == "gene-" and ("gbkey=" in attributes or f"={rest}" in attributes)
    return rest if rest and (is_ncbi or prefix.lower() == "gene:") else identifier
