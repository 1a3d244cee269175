# Tests every push and pull request, and publishes main's site to GitHub Pages and its
# notebooks to the branch `colab`.
# In the repository's settings, under Pages, choose "GitHub Actions" as the source.
name: Test and publish

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: docker://rhysd/actionlint:1.7.12

  test:
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    runs-on: ubuntu-latest
    container: python:${{ matrix.python }}-bookworm # Debian, for its Chromium
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v6
        with:
          node-version: 20 # Debian's is 18
      - run: .ci/run
        env:
          HOME: /root # Firefox refuses to run as root in another user's home, such as GitHub's
          TORCH_INDEX: https://download.pytorch.org/whl/cpu
          VALUENET_REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
      - uses: actions/upload-pages-artifact@v5
        if: matrix.python == '3.11'
        with:
          path: _build/html
      - uses: actions/upload-artifact@v6
        if: matrix.python == '3.11'
        with:
          name: colab
          path: _build/colab

  # Colab opens notebooks only from a repository. These install the commit that was tested.
  colab:
    if: github.event_name == 'push'
    needs: [lint, test]
    runs-on: ubuntu-latest
    concurrency: colab
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: colab
      - run: |
          git init --quiet
          git add book
          git -c user.name="github-actions[bot]" -c user.email="" commit --quiet -m "Notebooks of $GITHUB_SHA"
          git push --force "$REMOTE" HEAD:refs/heads/colab
        env:
          REMOTE: https://x-access-token:${{ github.token }}@github.com/${{ github.repository }}

  publish:
    if: github.event_name == 'push'
    needs: [lint, test]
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
