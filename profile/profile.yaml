# yaml-language-server: $schema=profile.schema.json
# An example: Ada and her employers are made up. Copy this folder and make it yours. docs/profile.md lists every key.
# Everything here but the identities is public, and so is every Markdown file beside it.
name: Ada Example
headline: An example profile. Infrastructure engineer who likes small systems that stay up.
location: Berlin, Germany
photo: photo.png
timeZone: Europe/Berlin

contact:
  email: ada@example.com
  links:
    - https://example.com/ada

# The addresses and names under which you commit. Ada borrows this project's.
identities:
  - Doorman maintainers
  - doorman@example.com

repos:
  # This project itself, so that the example works offline. Yours will look like `- owner/name`.
  - source: ..
    name: doorman
    public: true

projects:
  - name: doorman
    summary: The agent that you are talking to, and the Pulumi program that deploys it on two small servers.

work:
  - position: Staff Infrastructure Engineer
    name: Example Freight
    location: Berlin
    startDate: 2022-03
    summary: Leads a platform team of five.
    highlights:
      - Moved 60 services from hand-kept servers to Pulumi, with a preview on every pull request
      - Cut pages at night from 30 a month to 4
  - position: Site Reliability Engineer
    name: Sample Payments
    location: Hamburg
    startDate: 2018-06
    endDate: 2022-02
    highlights:
      - Ran PostgreSQL for the ledger, and rehearsed its restore every month
      - Wrote the rate limiter in front of the public API, in Go
  - position: Software Engineer
    name: Placeholder Maps
    location: Leipzig
    startDate: 2015-10
    endDate: 2018-05
    summary: Built geocoding services in Python.

education:
  - institution: Example University
    studyType: MSc
    area: Computer Science
    startDate: 2013
    endDate: 2015

skills:
  - name: Programming
    keywords: [TypeScript, Go, Python, Shell]
  - name: Infrastructure
    keywords: [Pulumi, nginx, PostgreSQL, SQLite, GitHub Actions]

talks:
  - title: Rehearse the restore
    event: ExampleConf
    date: 2024

languages:
  - { language: German, fluency: native }
  - { language: English, fluency: fluent }

lookingFor:
  roles: Staff roles on a platform or infrastructure team, as an individual contributor.
  start: Three months after an offer.
  pay: EUR 110,000 to 125,000 a year.
  place: Berlin, or remote within Europe. No relocation.
  rightToWork: Anywhere in the EU. Needs sponsorship elsewhere.

answers:
  - question: Why is she looking for a new job?
    answer: The migration that I was hired for is finished, and I would like another hard one.
