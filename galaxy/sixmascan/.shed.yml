name: sixmascan
owner: iuc
description: Scan a genome for DNA N6-methyladenine (6mA) sites
long_description: |
  sixmascan scores every adenine of a genome for 6mA from the 41 bases around it, with its own
  models, with the published 6mA-StackingCV and i6mA-vote, or with a model trained on your sites.
  It also classifies 41-nt sequences, and measures how well models find known sites.
categories:
  - Epigenetics
  - Sequence Analysis
type: unrestricted
auto_tool_repositories:
  name_template: "{{ tool_id }}"
  description_template: "Wrapper for {{ tool_name }}"
suite:
  name: suite_sixmascan
  description: Scan a genome for DNA 6mA sites, classify sequences, and train and evaluate models
