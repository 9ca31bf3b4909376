name: Test
on: [push, pull_request]
jobs:
  test:
    runs-on: ubuntu-latest
    env:
      # Set this repository variable to the Git URL that you installed mobsmith from.
      MOBSMITH_GIT: ${{ vars.MOBSMITH_GIT }}
    steps:
      - uses: actions/checkout@v4
      - name: Install a software GPU, for snapshots
        run: sudo apt-get update && sudo apt-get install -y mesa-vulkan-drivers
      - uses: actions/cache@v4
        with:
          path: ~/.local/mobsmith
          key: mobsmith-${{ runner.os }}-${{ vars.MOBSMITH_GIT }}
      - name: Install mobsmith
        run: |
          test -x ~/.local/mobsmith/bin/mobsmith ||
            cargo install --locked --root ~/.local/mobsmith --git "${MOBSMITH_GIT:?set this repository variable}" mobsmith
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
