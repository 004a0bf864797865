name: defectscan
description: Briefs the reviewer of a pull request, and stops one that makes a tangle worse.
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
  coverage:
    description: A test coverage report, by which the briefing names changed lines that no test runs.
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
        PYTHON="${PYTHON:-$(command -v python3)}"
        # In a container, Python finds its own library only by this path.
        library="$(dirname "$PYTHON")/../lib"
        export LD_LIBRARY_PATH="$library${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -I -m venv "$RUNNER_TEMP/defectscan"
        ln -sfn "$library" "$RUNNER_TEMP/defectscan/python-library"
        "$RUNNER_TEMP/defectscan/bin/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"

    - name: Judge the change
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        WARN_ONLY: ${{ inputs.warn-only }}
        SARIF_FILE: ${{ inputs.sarif-file }}
        COVERAGE: ${{ inputs.coverage }}
      run: |
        own="$RUNNER_TEMP/defectscan"
        PATH="$own/bin:$PATH"
        options=()
        case "$WARN_ONLY" in
          true | True | TRUE) options+=(--warn-only) ;;
          false | False | FALSE | "") ;;
          *) echo "::error::warn-only must be true or false."; exit 2 ;;
        esac
        with_python() {
          LD_LIBRARY_PATH="$own/python-library${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" "$@"
        }
        # Prints the id of a commit from the event, given the keys that lead to it.
        from_event() {
          [ -f "${GITHUB_EVENT_PATH:-}" ] || return 0
          with_python python3 -I -c 'if True:
            import json, re, sys
            value = json.load(open(sys.argv[1], "rb"))
            for key in sys.argv[2:]:
                value = (value or {}).get(key)
            if re.fullmatch("0*[1-9a-f][0-9a-f]*", str(value)):
                print(value)' "$GITHUB_EVENT_PATH" "$@"
        }

        # In a container the checkout belongs to another user, and git refuses it. It is trusted
        # in a configuration that lasts for this step alone.
        if ! git rev-parse --git-dir > /dev/null 2>&1; then
          root="$(pwd -P)"
          while [ ! -e "$root/.git" ] && [ "$root" != / ]; do root="$(dirname "$root")"; done
          git config --file "$own/.gitconfig" include.path "${GIT_CONFIG_GLOBAL:-$HOME/.gitconfig}"
          git config --file "$own/.gitconfig" safe.directory "$root"
          export HOME="$own" GIT_CONFIG_GLOBAL="$own/.gitconfig"
        fi

        # The default checkout is one commit deep, and we need the merge base and the fixes before
        # it. If a fetch fails, defectscan says what it lacks.
        fetch() { git fetch --quiet --no-tags --no-recurse-submodules "$@"; }
        tips=(HEAD)
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          fetch --unshallow origin "$(git rev-parse HEAD)" || true
        fi
        # No branch leads to what a force push replaced, nor to the head of a fork's pull request.
        for commit in $(from_event before) $(from_event pull_request head sha); do
          if git cat-file -e "$commit" 2> /dev/null || fetch origin "$commit"; then
            tips+=("$commit")
          fi
        done
        if [ -n "$BASE" ]; then
          if [[ "$BASE" = -* ]] || ! git rev-parse --quiet --verify "$BASE^{commit}" > /dev/null; then
            if fetch -- origin "${BASE#origin/}"; then
              BASE="$(git rev-parse FETCH_HEAD)"
              tips+=("$BASE")
            fi
          fi
          options+=("--base=$BASE")
        elif [ -n "${GITHUB_BASE_REF:-}" ]; then
          fetch origin "+refs/heads/$GITHUB_BASE_REF:refs/remotes/origin/$GITHUB_BASE_REF" || true
        fi
        # A sparse checkout is a partial clone, which lacks the contents of most files.
        if [ "$(git config --bool remote.origin.promisor)" = true ]; then
          git rev-list --objects --missing=print --all "${tips[@]}" | sed -n 's/^?//p' |
            xargs -n 2000 git -c fetch.negotiationAlgorithm=noop fetch --quiet --no-tags \
              --no-recurse-submodules --filter=blob:none origin || true
        fi

        run() { with_python defectscan "$@" ${options[@]+"${options[@]}"}; }
        status=0
        run check --format github || status=$?
        if [ "$status" -le 1 ]; then
          # A briefing that fails says why in the log, and leaves the verdict to stand alone.
          run review --format markdown ${COVERAGE:+"--coverage=$COVERAGE"} >> "$GITHUB_STEP_SUMMARY" ||
            run check --format markdown >> "$GITHUB_STEP_SUMMARY" 2> /dev/null || [ $? = 1 ]
          run review --format github 2> /dev/null || true
          if [ -n "$SARIF_FILE" ]; then
            run check --format sarif "--output=$SARIF_FILE" || [ $? = 1 ]
            # Code scanning refuses a run that had no change to judge, and that would fail the job.
            if grep -q '"executionSuccessful": false' -- "$SARIF_FILE"; then rm -- "$SARIF_FILE"; fi
          fi
        fi
        exit "$status"
