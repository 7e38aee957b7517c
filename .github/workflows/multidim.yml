name: multidim

on:
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  multidim:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: ./
