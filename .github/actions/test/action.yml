name: Test a mobsmith pack
description: Checks a pack and runs its tests, with the version of mobsmith that this action is taken from
inputs:
  pack:
    description: The pack, or a folder of packs
    default: .
  junit:
    description: Where to write the results
    default: results.xml
runs:
  using: composite
  steps:
    - name: Install a software GPU, for snapshots, and what mobsmith builds with
      if: runner.os == 'Linux'
      shell: bash
      run: sudo apt-get update && sudo apt-get install -y mesa-vulkan-drivers libasound2-dev
    - name: Take the digest of mobsmith's source
      id: source
      shell: bash
      working-directory: ${{ github.action_path }}/../../..
      run: |
        files=$(find Cargo.toml Cargo.lock build.rs runtime scripts shaders packs web -type f -exec shasum {} + | sort)
        echo "digest=$(shasum <<<"$files" | cut -c 1-40)" >> "$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/mobsmith
        key: mobsmith-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    - name: Install mobsmith
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --root "$RUNNER_TEMP/mobsmith" --path "$GITHUB_ACTION_PATH/../../.."
    - name: Check and test
      shell: bash
      env:
        PACK: ${{ inputs.pack }}
        JUNIT: ${{ inputs.junit }}
      run: |
        "$RUNNER_TEMP/mobsmith/bin/mobsmith" check "$PACK" --deny-warnings
        "$RUNNER_TEMP/mobsmith/bin/mobsmith" test "$PACK" --junit "$JUNIT"
