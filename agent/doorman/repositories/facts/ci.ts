import { readFiles, type TreeFile } from "../git.ts";
import { linesOf, type Place } from "../place.ts";

export interface CiConfig extends Place {
  system: string;
}

const SYSTEMS: [string, RegExp][] = [
  ["GitHub Actions", /^\.github\/workflows\/[^/]+\.ya?ml$/],
  ["GitLab CI", /^\.gitlab-ci\.ya?ml$/],
  ["CircleCI", /^\.circleci\/config\.ya?ml$/],
  ["Travis CI", /^\.travis\.ya?ml$/],
  ["Jenkins", /(^|\/)Jenkinsfile$/],
  ["Azure Pipelines", /^\.?azure-pipelines(\/[^/]+|[^/]*)\.ya?ml$/],
  ["Woodpecker", /^\.woodpecker(\/[^/]+)?\.ya?ml$/],
  ["sourcehut", /^\.build(s\/[^/]+)?\.ya?ml$/],
  ["a CI script", /^\.ci\/(run|test|build)(\.sh)?$/],
];

export async function findCi(gitDir: string, files: TreeFile[]): Promise<CiConfig[]> {
  const found: CiConfig[] = [];
  for (const [system, pattern] of SYSTEMS) {
    for await (const [{ path }, text] of readFiles(
      gitDir,
      files.filter(({ path }) => pattern.test(path)),
    )) {
      found.push({ system, path, startLine: 1, endLine: linesOf(text).length });
    }
  }
  return found;
}
