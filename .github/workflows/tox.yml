name: tox

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    # A new release of scikit-learn needs no commit here to change the result.
    - cron: "17 5 * * 1"

permissions:
  contents: read

jobs:
  list:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    outputs:
      environments: ${{ steps.tox.outputs.environments }}
    steps:
      - uses: actions/checkout@v4
      - id: tox
        name: Read the matrix from tox.ini
        run: |
          pipx install tox
          pipx inject tox tox-uv
          echo "environments=$(tox list --no-desc -d | jq -cRn '[inputs]')" >> "$GITHUB_OUTPUT"

  release:
    needs: list
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        environment: ${{ fromJSON(needs.list.outputs.environments) }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: |
            3.11
            3.12
            3.13
            3.14
            3.15
      - run: pip install tox tox-uv
      - run: tox run
        env:
          TOXENV: ${{ matrix.environment }}

  tests:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: |
            3.8
            3.11
            3.12
            3.15
      - run: pip install -e ".[dev]"
      - run: ruff check . && ruff format --check . && mypy && lint-imports
      - run: pytest -q -n auto -m "not libraries and not browser and not docs"
