name: metriccheck
description: Judges a project's ML metrics against exact arithmetic, and shows each finding on its line.

inputs:
  targets:
    description: Folders, files or packages, one to a line. By default, the project's settings decide.
    default: ""
  working-directory:
    description: Where the project is.
    default: "."
  python:
    description: The Python that has the project's dependencies. By default its own environment, or else the one on PATH.
    default: ""
  fail-on:
    description: The mildest verdict that fails the job. By default, the project's settings decide.
    default: ""
  upload:
    description: Whether to send the findings to code scanning, which needs the permission security-events write.
    default: "true"

outputs:
  sarif:
    description: The path of the SARIF file.
    value: ${{ steps.check.outputs.sarif }}

runs:
  using: composite
  steps:
    - id: own-python
      uses: actions/setup-python@v5
      with:
        python-version: "3.15"
        update-environment: false
    - id: check
      name: Check the metrics
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        OWN_PYTHON: ${{ steps.own-python.outputs.python-path }}
        TARGETS: ${{ inputs.targets }}
        PROJECT_PYTHON: ${{ inputs.python }}
        FAIL_ON: ${{ inputs.fail-on }}
        BASE: ${{ github.event.pull_request.base.sha }}
      run: bash "$GITHUB_ACTION_PATH/.ci/action"
    - if: ${{ !cancelled() && inputs.upload == 'true' && steps.check.outputs.sarif != '' }}
      uses: github/codeql-action/upload-sarif@v3
      with:
        sarif_file: ${{ steps.check.outputs.sarif }}
        category: metriccheck/${{ inputs.working-directory }}
