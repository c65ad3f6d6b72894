name: New Kubernetes release

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  actions: write
  contents: write
  pull-requests: write

jobs:
  pin:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v4

      - name: Look for minor releases that are neither pinned nor proposed
        id: look
        run: |
          stable=$(curl --fail --silent --show-error --location https://dl.k8s.io/release/stable.txt)
          pinned=$(.github/pinned-versions)
          oldest=$(head -n 1 <<< "$pinned")
          missing=()
          for minor in $(seq "${oldest#1.}" "$(cut -d. -f2 <<< "$stable")"); do
            grep --quiet --line-regexp --fixed-strings "1.$minor" <<< "$pinned" || missing+=("1.$minor")
          done
          [ "${#missing[@]}" -gt 0 ] || exit 0
          branch=kubernetes-$(IFS=-; echo "${missing[*]}")
          if [ "$(gh pr list --state all --head "$branch" --json number --jq length)" = 0 ]; then
            printf 'MISSING=%s\nBRANCH=%s\n' "${missing[*]}" "$branch" >> "$GITHUB_ENV"
            echo found=true >> "$GITHUB_OUTPUT"
          fi

      # The first patch of each, which is the one that the envtest archives always have.
      - name: Pin them and regenerate
        if: steps.look.outputs.found
        run: |
          for version in $MISSING; do cargo xtask fetch "$version"; done
          cargo xtask regen

      - name: Check each against its server, and compare it with the release before
        if: steps.look.outputs.found
        run: |
          {
            for version in $MISSING; do
              cargo xtask matrix --kubernetes "$version" -o markdown ||
                echo "**The checks of $version failed, or its server is not published yet.**"
              echo
            done
            for version in $MISSING; do
              cargo run --quiet --package kubesmith -- diff "1.$((${version#1.} - 1))" "$version" -o markdown
            done
          } > "$RUNNER_TEMP/report.md"
          cat "$RUNNER_TEMP/report.md" >> "$GITHUB_STEP_SUMMARY"

      - name: Open the pull request
        if: steps.look.outputs.found
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git switch --create "$BRANCH"
          git add --all
          git commit --message "Pin Kubernetes $MISSING"
          git push --force origin "$BRANCH"
          # A body has at most 65,536 characters. The report begins with the checks.
          awk '(size += length + 1) > 60000 { print "\nThe rest is in the summary of the job."; exit } 1' \
            "$RUNNER_TEMP/report.md" > "$RUNNER_TEMP/body.md"
          gh pr create --title "Pin Kubernetes $MISSING" --body-file "$RUNNER_TEMP/body.md"
          # What is pushed with this token starts no workflow by itself.
          gh workflow run ci.yml --ref "$BRANCH"
          gh workflow run matrix.yml --ref "$BRANCH"
