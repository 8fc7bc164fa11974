name: doorman
description: A digital doorman for a developer's portfolio
main: infra/index.ts
runtime:
  name: nodejs
  options:
    # Node 22.18 and later run TypeScript themselves.
    typescript: false
# No `config` block: infra/settings/settings.ts checks the settings, so that all mistakes are listed at once.
