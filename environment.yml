# Everything that the build needs, without root, and with Arrow for Parquet:
#     conda env create -f environment.yml && conda activate mpindex
name: mpindex
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake>=3.25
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
