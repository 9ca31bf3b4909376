name: Test
on: [push, pull_request]
env:
  # The Git URL that you have mobsmith from, and the branch or tag to test with.
  MOBSMITH_GIT: ""
  MOBSMITH_REF: HEAD
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Install a software GPU, for snapshots, and what mobsmith builds with
        run: sudo apt-get update && sudo apt-get install -y mesa-vulkan-drivers libasound2-dev
      - name: Find mobsmith's commit
        run: |
          found=$(git ls-remote --exit-code "${MOBSMITH_GIT:?set it in .github/workflows/test.yml}" "$MOBSMITH_REF")
          echo "MOBSMITH_COMMIT=${found:0:40}" >> "$GITHUB_ENV"
      - uses: actions/cache@v4
        with:
          path: ~/.local/mobsmith
          key: mobsmith-${{ runner.os }}-${{ env.MOBSMITH_COMMIT }}
      - name: Install mobsmith
        run: |
          test -x ~/.local/mobsmith/bin/mobsmith ||
            cargo install --locked --root ~/.local/mobsmith --git "$MOBSMITH_GIT" --rev "$MOBSMITH_COMMIT" mobsmith
          echo ~/.local/mobsmith/bin >> "$GITHUB_PATH"
      - run: mobsmith check . --deny-warnings
      - run: mobsmith test . --junit results.xml
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: failures
          path: |
            results.xml
            tests/snapshots/
