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
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v4

      - name: Look for a minor release that is neither pinned nor proposed
        id: look
        run: |
          stable=$(curl --fail --silent --show-error --location https://dl.k8s.io/release/stable.txt)
          new=$(echo "${stable#v}" | cut -d. -f1,2)
          old=$(.github/pinned-versions | tail -n 1)
          proposed=$(gh pr list --state all --head "kubernetes-$new" --json number --jq length)
          if [ "${new#1.}" -gt "${old#1.}" ] && [ "$proposed" = 0 ]; then
            printf 'RELEASE=%s\nNEW=%s\nOLD=%s\n' "$stable" "$new" "$old" >> "$GITHUB_ENV"
            echo found=true >> "$GITHUB_OUTPUT"
          fi

      - name: Pin it and regenerate
        if: steps.look.outputs.found
        run: |
          cargo xtask fetch "$RELEASE"
          cargo xtask regen
          cargo run --quiet --package kubesmith -- diff "$OLD" "$NEW" -o markdown > "$RUNNER_TEMP/diff.md"
          cat "$RUNNER_TEMP/diff.md" >> "$GITHUB_STEP_SUMMARY"

      - name: Open the pull request
        if: steps.look.outputs.found
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git switch --create "kubernetes-$NEW"
          git add --all
          git commit --message "Pin Kubernetes $NEW"
          git push --force origin "kubernetes-$NEW"
          # A body has at most 65,536 characters. The diff begins with its summary.
          awk '(size += length + 1) > 60000 { print "\nThe rest is in the summary of the job."; exit } 1' \
            "$RUNNER_TEMP/diff.md" > "$RUNNER_TEMP/body.md"
          gh pr create --title "Pin Kubernetes $NEW" --body-file "$RUNNER_TEMP/body.md"
          # What is pushed with this token starts no workflow by itself.
          gh workflow run ci.yml --ref "kubernetes-$NEW"
          gh workflow run matrix.yml --ref "kubernetes-$NEW"
