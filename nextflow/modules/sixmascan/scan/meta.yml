name: sixmascan_scan
description: Score the adenines of a genome for DNA N6-methyladenine (6mA) and write the calls
keywords:
  - 6mA
  - methylation
  - epigenomics
  - prediction
tools:
  - sixmascan:
      description: |
        Scans a genome for 6mA. A score says how much the 41 bases around an adenine resemble
        sites in the model's training data. It is neither a measurement nor a probability.
      doi: "10.1186/s13040-023-00348-8"
      licence: ["MIT"]
      identifier: ""
input:
  - - meta:
        type: map
        description: Sample information, such as `[ id:'sample1' ]`
    - genome:
        type: file
        description: FASTA, GenBank or EMBL, plain or compressed, or 2bit
        pattern: "*"
        ontologies:
          - edam: http://edamontology.org/format_1929 # FASTA
          - edam: http://edamontology.org/format_1936 # GenBank
          - edam: http://edamontology.org/format_1927 # EMBL
          - edam: http://edamontology.org/format_3009 # 2bit
    - bed:
        type: file
        description: Regions to scan, or `[]` for the whole genome
        pattern: "*.{bed,bed.gz}"
        ontologies:
          - edam: http://edamontology.org/format_3003 # BED
    - model_name:
        type: string
        description: A name from `sixmascan models`, or `[]` for the default
    - model_file:
        type: file
        description: A file from `sixmascan train`, which takes the place of `model_name`, or `[]`
        pattern: "*.model"
        ontologies: []
    - annotation:
        type: file
        description: The genome's genes as GFF3 or GTF, plain or compressed, or `[]`
        pattern: "*.{gff,gff3,gtf,gff.gz,gff3.gz,gtf.gz}"
        ontologies:
          - edam: http://edamontology.org/format_1975 # GFF3
          - edam: http://edamontology.org/format_2306 # GTF
  - make_track:
      type: boolean
      description: Write a bigWig track of call density
  - make_report:
      type: boolean
      description: Write an HTML report
output:
  sites:
    - - meta:
          type: map
          description: Sample information, such as `[ id:'sample1' ]`
      - "*.{bed,tsv}.gz":
          type: file
          description: |
            The calls, as BGZF. In `ext.args`, `--top N` calls the N best sites, and `--format tsv`
            gives a table, which names each site's feature and gene if there is an annotation.
          pattern: "*.{bed,tsv}.gz"
          ontologies:
            - edam: http://edamontology.org/format_3003 # BED
            - edam: http://edamontology.org/format_3475 # TSV
  index:
    - - meta:
          type: map
          description: Sample information, such as `[ id:'sample1' ]`
      - "*.{tbi,csi}":
          type: file
          description: The index of the sites, with `--index` in `ext.args`
          pattern: "*.{tbi,csi}"
          ontologies:
            - edam: http://edamontology.org/format_3700 # Tabix index
  summary:
    - - meta:
          type: map
          description: Sample information, such as `[ id:'sample1' ]`
      - "*_mqc.json":
          type: file
          description: Counts of adenines and the expected yield of the calls, which MultiQC also reads
          pattern: "*_mqc.json"
          ontologies:
            - edam: http://edamontology.org/format_3464 # JSON
  per_region:
    - - meta:
          type: map
          description: Sample information, such as `[ id:'sample1' ]`
      - "*.regions.tsv":
          type: file
          description: Adenines scored and called in each region
          pattern: "*.regions.tsv"
          ontologies:
            - edam: http://edamontology.org/format_3475 # TSV
  per_gene:
    - - meta:
          type: map
          description: Sample information, such as `[ id:'sample1' ]`
      - "*.genes.tsv":
          type: file
          description: Adenines scored and called in each gene and its promoter, with an annotation
          pattern: "*.genes.tsv"
          ontologies:
            - edam: http://edamontology.org/format_3475 # TSV
  track:
    - - meta:
          type: map
          description: Sample information, such as `[ id:'sample1' ]`
      - "*.bw":
          type: file
          description: Calls per scored adenine, in bins
          pattern: "*.bw"
          ontologies:
            - edam: http://edamontology.org/format_3006 # bigWig
  report:
    - - meta:
          type: map
          description: Sample information, such as `[ id:'sample1' ]`
      - "*.html":
          type: file
          description: A self-contained page of results
          pattern: "*.html"
          ontologies:
            - edam: http://edamontology.org/format_2331 # HTML
  versions_sixmascan:
    - - ${task.process}:
          type: string
          description: The name of the process
      - sixmascan:
          type: string
          description: The name of the tool
      - sixmascan --version | sed 's/sixmascan //':
          type: eval
          description: The command that prints the version
topics:
  versions:
    - - ${task.process}:
          type: string
          description: The name of the process
      - sixmascan:
          type: string
          description: The name of the tool
      - sixmascan --version | sed 's/sixmascan //':
          type: eval
          description: The command that prints the version
authors:
  - The sixmascan developers
maintainers:
  - The sixmascan developers
