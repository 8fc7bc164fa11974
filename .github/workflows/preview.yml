# docs/deploying.md explains both previews, and what the real one exposes.
name: Preview

on:
  pull_request:

permissions: {}

concurrency:
  group: preview-${{ github.ref }}
  cancel-in-progress: true

jobs:
  stand-ins:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: ./.github/actions/tools
      # HEAD is GitHub's merge of the pull request, and its first parent is the base branch.
      - run: npm run preview -- --base 'HEAD^1'

  real:
    if: >-
      vars.PREVIEW_STACK != ''
      && github.event.pull_request.head.repo.full_name == github.repository
      && github.actor != 'dependabot[bot]'
    needs: stand-ins
    environment: real-preview
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      actions: read # To read the environment's rules.
      contents: read
    outputs:
      summary: ${{ steps.preview.outputs.summary }}
    steps:
      # GitHub makes a missing environment by itself, with no protection.
      - name: Refuse an environment that needs no approval
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          rules=$(gh api "repos/$GITHUB_REPOSITORY/environments/real-preview" --jq '.protection_rules[].type')
          if ! grep -qx required_reviewers <<<"$rules"; then
            echo "::error::Add yourself as a required reviewer of the environment real-preview."
            exit 1
          fi
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: ./.github/actions/tools
      - id: preview
        env:
          STACK: ${{ vars.PREVIEW_STACK }}
          PULUMI_BACKEND_URL: ${{ vars.PULUMI_BACKEND_URL }}
          PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
          PULUMI_CONFIG_PASSPHRASE: ${{ secrets.PULUMI_CONFIG_PASSPHRASE }}
          AWS_ACCESS_KEY_ID: ${{ secrets.AWS_ACCESS_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.AWS_SECRET_ACCESS_KEY }}
        run: npm run preview -- --stack "$STACK"

  # A job of its own, so that the token that can write never meets the pull request's code.
  comment:
    if: ${{ !cancelled() && needs.real.outputs.summary != '' }}
    needs: real
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    permissions:
      pull-requests: write
    steps:
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          NUMBER: ${{ github.event.pull_request.number }}
          COMMIT: ${{ github.event.pull_request.head.sha }}
          SUMMARY: ${{ needs.real.outputs.summary }}
        run: printf '%s\n\nAs of %s.\n' "$SUMMARY" "$COMMIT" | gh pr comment "$NUMBER" --edit-last --create-if-none --body-file -
