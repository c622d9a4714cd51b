# For `--sdm conda`. Jobs import lexsubcon itself from the checkout.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python >=3.11
  - accelerate
  - datasets
  - filelock
  - huggingface_hub
  - nltk
  - platformdirs
  - polars
  - pooch
  - pyarrow
  - pydantic >=2
  - pytorch
  - pyyaml
  - requests
  - sacremoses
  - sentence-transformers >=6.3
  - sentencepiece
  - tqdm
  - transformers >=5.27
  - pip
  - pip:
      - lemminflect
      - pypi-simple
