# The conda profile's environment. It installs sixmascan 0.2.0 from this clone.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  - pip:
      - multiqc==1.35
      - ../..
