# Comments on a pull request with what it changes on each cluster, and renders the fleet in shards.
# Copy it to .github/workflows/, and set the repository's variables GITOPS_LUA_URL and
# GITOPS_LUA_SHA256 to the address and the digest of the tarball.
name: manifests

# Not pull_request_target, which would give a fork's files the repository's secrets.
on: pull_request

permissions: {}

concurrency:
  group: manifests-${{ github.event.pull_request.number }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

env:
  APPS: apps/
  GITOPS_LUA_URL: ${{ vars.GITOPS_LUA_URL }}
  GITOPS_LUA_SHA256: ${{ vars.GITOPS_LUA_SHA256 }}

jobs:
  render:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - &install
        name: Install gitops-lua
        run: |
          cd "$RUNNER_TEMP"
          curl --fail --silent --show-error --location --output gitops-lua.tar.gz "$GITOPS_LUA_URL"
          sha256sum --check --quiet <<<"$GITOPS_LUA_SHA256  gitops-lua.tar.gz"
          tar -xzf gitops-lua.tar.gz --strip-components 1
          echo "$PWD/bin" >>"$GITHUB_PATH"
      - name: Render
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: gitops-lua render "$APPS" --fetch --shard "$SHARD" -o "$RUNNER_TEMP/rendered/"

  diff:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # HEAD is the pull request merged into its base, which is the first parent.
          fetch-depth: 2
      - *install
      - name: Compare
        run: |
          # 1 only means that something differs.
          gitops-lua diff --base 'HEAD^' "$APPS" --fetch --format markdown >"$RUNNER_TEMP/diff.md" || (($? == 1))
          cat "$RUNNER_TEMP/diff.md" >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        with:
          name: diff
          path: ${{ runner.temp }}/diff.md

  # The one job that may write runs nothing from the pull request. A fork's token cannot write, so
  # its diff is only in the summary of the run.
  comment:
    needs: diff
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: diff
      - name: Comment
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          MARK: <!-- gitops-lua -->
        run: |
          echo "$MARK" | cat - diff.md >comment.md
          issues=repos/$GITHUB_REPOSITORY/issues
          earlier=$(gh api --paginate "$issues/$NUMBER/comments" --jq '.[]
            | select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARK)))
            | .id' | tail -n 1)
          if [[ $earlier ]]; then
            gh api --silent --method PATCH "$issues/comments/$earlier" --field body=@comment.md
          else
            gh api --silent "$issues/$NUMBER/comments" --field body=@comment.md
          fi
