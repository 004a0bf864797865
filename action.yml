name: defectscan
description: Stops pull requests that make risky functions worse.
branding:
  icon: shield
  color: orange

inputs:
  base:
    description: The branch or commit to judge from. By default, the one that the event names.
    default: ""
  warn-only:
    description: Set to true to report findings without failing the job.
    default: "false"
  sarif-file:
    description: Also write the findings to this file, as SARIF for code scanning.
    default: ""
  working-directory:
    description: Where the repository is checked out.
    default: .

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    - name: Install defectscan
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # -I keeps the pull request's own files from being imported as venv or pip.
      run: |
        "${PYTHON:-python3}" -I -m venv "$RUNNER_TEMP/defectscan"
        "$RUNNER_TEMP/defectscan/bin/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"

    - name: Judge the change
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        WARN_ONLY: ${{ inputs.warn-only }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        PATH="$RUNNER_TEMP/defectscan/bin:$PATH"
        check=(defectscan check)
        case "$WARN_ONLY" in
          true | True | TRUE) check+=(--warn-only) ;;
          false | False | FALSE | "") ;;
          *) echo "::error::warn-only must be true or false."; exit 2 ;;
        esac

        # The default checkout is one commit deep, and the verdict needs the merge base and the
        # last year's fixes. If a fetch fails, defectscan says what it lacks.
        fetch() { git fetch --quiet --no-tags --no-recurse-submodules "$@"; }
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          fetch --unshallow origin "$(git rev-parse HEAD)" || true
        fi
        if [ -n "$BASE" ]; then
          if ! git rev-parse --quiet --verify --end-of-options "$BASE^{commit}" > /dev/null; then
            if fetch -- origin "${BASE#origin/}"; then BASE="$(git rev-parse FETCH_HEAD)"; fi
          fi
          check+=("--base=$BASE")
        elif [ -n "${GITHUB_BASE_REF:-}" ]; then
          fetch origin "+refs/heads/$GITHUB_BASE_REF:refs/remotes/origin/$GITHUB_BASE_REF" || true
        fi

        status=0
        "${check[@]}" --format github || status=$?
        if [ "$status" -le 1 ]; then
          "${check[@]}" --format markdown >> "$GITHUB_STEP_SUMMARY" 2> /dev/null || [ $? = 1 ]
          if [ -n "$SARIF_FILE" ]; then
            "${check[@]}" --format sarif "--output=$SARIF_FILE" || [ $? = 1 ]
          fi
        fi
        exit "$status"
