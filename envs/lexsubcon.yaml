# For `--sdm conda`. The bounds are pyproject.toml's. Jobs bring lexsubcon's own code with them.
channels:
  - conda-forge
dependencies:
  - python >=3.11,<3.13
  - gensim >=4.4,<5
  - h5py >=3.16,<4
  - lightgbm >=4.7,<5
  - numpy >=2.4,<3
  - pooch >=1.9,<2
  - pydantic >=2.14,<3
  - pyyaml >=6.0,<7
  - requests >=2.34,<3
  - safetensors >=0.8,<1
  - scipy >=1.17,<2
  - tabulate >=0.10,<1
  - tqdm >=4.70,<5
  - wordfreq >=3.1,<4
  - pip
  # conda-forge lacks these, or has only older releases.
  - pip:
      - breame>=0.1.2,<0.2
      - filelock>=4.7,<5
      - glin-profanity>=4.1,<5
      - huggingface-hub>=2.8,<3
      - lemminflect>=0.2.3,<0.3
      - nltk>=3.10.4,<4
      - onnx>=1.24,<2
      - onnxruntime>=1.32,<2
      - openpyxl>=3.1.5,<4
      - peft>=0.22,<1
      - platformdirs>=4.16,<5
      - polars>=2.2,<3
      - pyarrow>=27,<28
      - pypi-simple>=1.8,<2
      - pycld2>=0.42,<1
      - sacremoses>=0.2,<1
      - sentence-transformers>=6.3,<7
      - sentencepiece>=0.2.3,<0.3
      - stopwordsiso>=0.7,<1
      - threadpoolctl>=3.8,<4
      - tokenizers>=0.23,<1
      # conda would choose a build for the CPU on a login node, which has no GPU driver.
      - torch>=2.13,<3
      - transformers>=5.27,<6
      - vadersentiment>=3.3.2,<4
