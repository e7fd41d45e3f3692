name: Reprise
description: Run an MCP agent on a Reprise suite, and fail the job if it got worse.
branding: { icon: repeat, color: blue }

inputs:
  suite:
    description: The suite's folder or pack.
    required: true
  agent:
    description: The agent's command, with {mcp_url} and {prompt}. Leave it out if args has --model or --reference.
    default: ""
  baseline:
    description: A file from "reprise report --save-baseline". The job fails if a task that it solved is no longer solved.
    default: ""
  min-pass:
    description: The least pass^k, from 0 to 1. Without a baseline the default is 1.
    default: ""
  args:
    description: More flags for "reprise run", quoted as in a shell. Nothing in them is expanded.
    default: ""
  out:
    description: The run's folder, which also gets report.html and junit.xml.
    default: reprise-run
  artifact:
    description: The name of the artifact that keeps those two reports. Empty keeps none.
    default: reprise-report
  working-directory:
    description: Where the project is, with mcp-reprise in its node_modules or on the PATH.
    default: .

outputs:
  exit-code:
    description: 0 if the gate is green, 1 for a failure, 2 for bad input, 3 if undecided, 4 for a broken set-up.
    value: ${{ steps.gate.outputs.exit-code }}
  report:
    description: The path of the HTML report.
    value: ${{ steps.gate.outputs.report }}

runs:
  using: composite
  steps:
    - id: gate
      name: Run the suite
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs reach the script as variables, so that none is read as code.
      env:
        REPRISE_ACTION_SUITE: ${{ inputs.suite }}
        REPRISE_ACTION_AGENT: ${{ inputs.agent }}
        REPRISE_ACTION_BASELINE: ${{ inputs.baseline }}
        REPRISE_ACTION_MIN_PASS: ${{ inputs.min-pass }}
        REPRISE_ACTION_ARGS: ${{ inputs.args }}
        REPRISE_ACTION_OUT: ${{ inputs.out }}
      run: |
        suite=$REPRISE_ACTION_SUITE agent=$REPRISE_ACTION_AGENT baseline=$REPRISE_ACTION_BASELINE
        min_pass=$REPRISE_ACTION_MIN_PASS args=$REPRISE_ACTION_ARGS out=$REPRISE_ACTION_OUT
        # The agent inherits the environment, and must not be shown the way to the tasks.
        unset "${!REPRISE_ACTION_@}"
        PATH="$PWD/node_modules/.bin:$PATH"
        if ! command -v reprise >/dev/null; then
          echo "::error::There is no reprise command. Install mcp-reprise in an earlier step, as with npm ci."
          exit 2
        fi

        scratch=$(mktemp -d)
        trap 'rm -rf "$scratch"' EXIT
        run=(run "$suite" --fresh "--out=$out")
        report=(report "$out")
        [ -z "$agent" ] || run+=("--agent=$agent")
        if [ -n "$baseline" ]; then
          run+=("--baseline=$baseline" --fail-on-regression)
          report+=("--baseline=$baseline")
        fi
        [ -n "$baseline$min_pass" ] || min_pass=1
        [ -z "$min_pass" ] || run+=("--min-pass=$min_pass")
        xargs printf '%s\0' <<<"$args" >"$scratch/args"
        while IFS= read -r -d '' word; do [ -z "$word" ] || run+=("$word"); done <"$scratch/args"

        code=0
        { reprise "${run[@]}" 2>&1 >&3 | tee "$scratch/stderr" >&2; } 3>&1 || code=$?
        echo "exit-code=$code" >>"$GITHUB_OUTPUT"

        # A run that was refused has left the folder as it was, so what lies there is not this job's.
        if [ "$out/run.json" -nt "$scratch/args" ] || { [ -f "$out/run.json" ] && [ "$code" -lt 2 ]; }; then
          reprise "${report[@]}" --format md >>"$GITHUB_STEP_SUMMARY" 2>/dev/null || true
          reprise "${report[@]}" "--out=$out/junit.xml" 2>/dev/null || true
          reprise "${report[@]}" "--out=$out/report.html" || true
          folder=$(cd "$out" && pwd)
          printf 'report=%s\njunit=%s\n' "$folder/report.html" "$folder/junit.xml" >>"$GITHUB_OUTPUT"
        else
          { printf '### Reprise did not run\n\n'; tail -n 40 "$scratch/stderr" | sed 's/^/    /'; } >>"$GITHUB_STEP_SUMMARY"
        fi
        exit "$code"

    - name: Keep the reports
      if: always() && inputs.artifact != '' && steps.gate.outputs.report != ''
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: |
          ${{ steps.gate.outputs.report }}
          ${{ steps.gate.outputs.junit }}
