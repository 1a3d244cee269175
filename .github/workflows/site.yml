# Tests every push and pull request, and publishes main's site to GitHub Pages.
# In the repository's settings, under Pages, choose "GitHub Actions" as the source.
name: Test and publish

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm # Debian, for its Chromium
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: .ci/run
        env:
          TORCH_INDEX: https://download.pytorch.org/whl/cpu
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  publish:
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
