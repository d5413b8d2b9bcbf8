name: Brevi ignore check
description: Check that the .gitignore files ignore build output and secrets, and hide no source.

inputs:
  path:
    description: A folder of the project, which must be checked out already.
    default: "."
  keep:
    description: Patterns of paths that may stay in git, one a line.
    default: ""
  templates:
    description: A checkout of github/gitignore to use, relative to `path`.
    default: ""
  rules-table:
    description: A table to use in place of the mined one, relative to `path`.
    default: ""
  python-version:
    description: The Python that runs Brevi, 3.11 or later. The job's own is left as it is.
    default: "3.12"

# Inputs reach the scripts through the environment, so that none is read as shell code.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - name: Install Brevi
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        BREVI_COMPILE: "0"
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/brevi"
        if [ "$RUNNER_OS" = Windows ]; then programs=Scripts; else programs=bin; fi
        "$RUNNER_TEMP/brevi/$programs/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"

    - name: Check the ignore files
      shell: bash
      env:
        FOLDER: ${{ inputs.path }}
        KEEP: ${{ inputs.keep }}
        TEMPLATES: ${{ inputs.templates }}
        RULES_TABLE: ${{ inputs.rules-table }}
      run: |
        options=(--templates="$TEMPLATES" --rules-table="$RULES_TABLE")
        while IFS= read -r pattern; do options+=(--keep="$pattern"); done <<<"$KEEP"
        if [ "$RUNNER_OS" = Windows ]; then programs=Scripts; else programs=bin; fi
        "$RUNNER_TEMP/brevi/$programs/brevi" -C "$FOLDER" ignore check "${options[@]}"
