# Everything that the build needs, without root, and with Arrow for Parquet:
#     conda env create -f environment.yml && conda activate mpindex
name: mpindex
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gcc>=16
  - gxx>=16
  - cmake>=4.4
  - ninja
  - pkg-config
  - openmpi>=5
  - brotli
  - bzip2
  - catch2=2
  - cli11
  - expat
  - fmt
  - icu
  - isa-l
  - libarchive
  - libarrow
  - libboost-devel
  - libhwy
  - liblzma-devel
  - libparquet
  - libprotobuf
  - lz4-c
  - nlohmann_json
  - re2
  - simdjson
  - xxhash
  - zstd
  # The Python package
  - python>=3.11
  - numpy
  - pip
  - pybind11
  - scikit-build-core>=1.1
  - tqdm
  # Its tests
  - mpi4py
  - pandas
  - pyarrow
  - pytest
