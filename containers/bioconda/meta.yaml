{% set version = "0.2.0" %}

package:
  name: sixmascan
  version: {{ version }}

# For Bioconda, replace this with the url and sha256 of a release, and add about.home.
source:
  path: ../..

build:
  number: 0
  noarch: python
  script: {{ PYTHON }} -m pip install . --no-deps --no-build-isolation --no-cache-dir -vvv
  entry_points:
    - sixmascan = sixmascan.cli:run
  run_exports:
    - {{ pin_subpackage("sixmascan", max_pin="x.x") }}

requirements:
  host:
    - python >=3.10
    - pip
    - setuptools >=68
  run:
    - python >=3.10
    - biopython >=1.83
    - jinja2 >=3.1
    - joblib >=1.4
    - llvmlite >=0.48
    - numpy >=2.0
    - pyarrow >=16
    - pysam >=0.22
    - python-isal >=1.6
    - tqdm >=4.66
    - xopen >=2.1
    # Conda has no extras, and Galaxy's train tool needs these.
    - lightgbm >=4.6
    - py-xgboost >=3.0 cpu*
    - scikit-learn >=1.6
    - scipy >=1.13
    - threadpoolctl >=3.1

test:
  imports:
    - sixmascan
  commands:
    - sixmascan --version
    - sixmascan train --help
    - printf '>w\nCCGTTCGGCTTGCCGTCCGGAGGCTCCGTTGGCCTGCCGGC\n' | sixmascan scan - --all | grep '^w'

about:
  license: MIT
  license_family: MIT
  license_file: LICENSE
  summary: Scan a genome for DNA N6-methyladenine (6mA) sites

extra:
  identifiers:
    - doi:10.1186/s13040-023-00348-8
    - doi:10.3389/fpls.2022.845835
