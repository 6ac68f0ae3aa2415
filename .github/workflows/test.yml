name: test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - run: rustup update stable
      - if: runner.os == 'Windows'
        run: choco install nasm nsis --yes; 'C:\Program Files\NASM', 'C:\Program Files (x86)\NSIS' >> $env:GITHUB_PATH
      - run: cargo xtask test
      - run: cargo xtask package
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ runner.os }}
          path: target/packages
