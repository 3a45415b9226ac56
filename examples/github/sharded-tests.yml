# Runs a suite on four machines, then joins their results. Copy it into .github/workflows/.
name: Tests

on: [push, pull_request]

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      # The verdict is the report job's, so that a failure is annotated only once.
      - run: npx tslit -sv --ignore-fail --reporter "results=results/shard-$LIT_RUN_SHARD.json" test
        env:
          LIT_NUM_SHARDS: ${{ strategy.job-total }}
          LIT_RUN_SHARD: ${{ matrix.shard }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: results-${{ matrix.shard }}
          path: results
          overwrite: true

  report:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      - uses: actions/download-artifact@v4
        with:
          pattern: results-*
          path: results
          merge-multiple: true
      # This fails if a test failed, is missing or ran twice.
      - run: npx tslit -q --merge results/*.json --reporter github --reporter html=report/index.html --reporter junit=report/junit.xml
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: report
          overwrite: true
