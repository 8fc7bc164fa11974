# yaml-language-server: $schema=profile.schema.json
# An example: Ada is not a real person. Copy this folder and make it yours. docs/profile.md lists every key.
# Everything here, and every Markdown file beside it, is public.
name: Ada Example
headline: An example profile. Infrastructure engineer who likes small systems that stay up.
timeZone: Europe/Berlin

contact:
  email: ada@example.com
  links:
    - https://example.com/ada

repos:
  # This project itself, so that the example works offline. Yours will look like `- owner/name`.
  - source: ..
    name: doorman
    public: true

projects:
  - name: doorman
    summary: The agent that you are talking to, and the Pulumi program that deploys it on two small servers.
