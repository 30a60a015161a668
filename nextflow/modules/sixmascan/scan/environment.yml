---
channels:
  - conda-forge
  - bioconda
dependencies:
  - bioconda::sixmascan=0.2.0
