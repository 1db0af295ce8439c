# Copy this to .github/workflows/ and set Pages to deploy from GitHub Actions. Set the repository
# variable DEJABUG_REPOSITORY to the OWNER/REPO whose releases have the program.
name: dejabug

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read
  issues: read
  pages: write
  id-token: write

concurrency: dejabug

jobs:
  publish:
    runs-on: ubuntu-24.04
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    env:
      GITHUB_TOKEN: ${{ github.token }}
    steps:
      - name: Install dejabug
        env:
          RELEASES: ${{ vars.DEJABUG_REPOSITORY }}
        run: |
          gh release download --repo "$RELEASES" --pattern '*x86_64-unknown-linux-gnu.tar.gz' --output - | tar -xz
          echo "$PWD/dejabug-x86_64-unknown-linux-gnu" >> "$GITHUB_PATH"

      - uses: actions/cache@v5
        with:
          path: |
            bundle
            bundle.work
          key: dejabug-${{ github.run_id }}
          restore-keys: dejabug-

      - run: dejabug sync "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" --out bundle

      - uses: actions/upload-pages-artifact@v5
        with:
          path: bundle

      - id: deploy
        uses: actions/deploy-pages@v5
