import { git, listFiles, readFiles, type Snapshot } from "../git.ts";
import { type CiConfig, ciSystemOf, findCi } from "./ci.ts";
import { findDependencies, isManifest, type Manifest } from "./dependencies.ts";
import { identify, type LanguageShare, mayBeSource, measureLanguages, type SourceFile } from "./languages.ts";
import { type Layout, measureLayout } from "./layout.ts";
import { findLicences, isLicenceFile, type Licence } from "./licence.ts";
import { looksGenerated, type OwnFile, ownFiles } from "./ownership.ts";
import { FIXTURE, readTests, sumTests, type TestFile, type Tests } from "./tests.ts";
import type { Texts } from "./text.ts";
import { type Coverage, configuresTools, findCoverageAndLint, type Tool } from "./tools.ts";

/** What code can say for certain about one commit. The model explains these and computes nothing. */
export interface Facts {
  commit: string;
  committedOn: string;
  languages: LanguageShare[];
  tests: Tests;
  ci: CiConfig[];
  coverage: Coverage;
  lint: Tool[];
  dependencies: Manifest[];
  licences: Licence[];
  layout: Layout;
}

interface Survey {
  sources: SourceFile[];
  testFiles: TestFile[];
  /** Configuration, and the scripts that CI may call. */
  texts: Texts;
  generated: Set<string>;
}

/** A manual's site is mostly its theme. Other source under doc/ may well be a package of that name. */
const MANUAL_PAGE = /^docs?\/.*\.(html?|css|js|bat)$/;

function isConfiguration(path: string): boolean {
  return (
    !FIXTURE.test(path) && Boolean(ciSystemOf(path) || isManifest(path) || isLicenceFile(path) || configuresTools(path))
  );
}

/** Reads each file once, and keeps only the text that the other facts need. */
async function survey(gitDir: string, files: OwnFile[]): Promise<Survey> {
  const found: Survey = { sources: [], testFiles: [], texts: new Map(), generated: new Set() };
  const configuration = new Set(files.filter(({ path }) => isConfiguration(path)));
  const wanted = files.filter((file) => mayBeSource(file.path) || configuration.has(file));
  for await (const [file, text] of readFiles(gitDir, wanted)) {
    const { path, size, marks } = file;
    const language = identify(path, text);
    if (configuration.has(file) || language === "Shell") found.texts.set(path, text);
    if (!language || (marks.documentation ?? MANUAL_PAGE.test(path))) continue;
    if (marks.generated ?? looksGenerated(path, text)) {
      found.generated.add(path);
      continue;
    }
    found.sources.push({ path, size, language });
    const tests = readTests(path, language, text);
    if (tests) found.testFiles.push(tests);
  }
  return found;
}

export async function computeFacts(snapshot: Snapshot): Promise<Facts> {
  const { gitDir, commit } = snapshot;

  const files = await ownFiles(gitDir, await listFiles(snapshot));
  const { sources, testFiles, texts, generated } = await survey(gitDir, files);
  const manifests = [...texts].flatMap(([path, text]) => (isManifest(path) ? [text] : []));
  return {
    commit,
    committedOn: await git(["--git-dir", gitDir, "log", "-1", "--no-show-signature", "--format=%cs", commit]),
    languages: measureLanguages(sources),
    tests: sumTests(testFiles, manifests.join("\n")),
    ci: findCi(texts),
    ...findCoverageAndLint(texts, (path) => isManifest(path) || ciSystemOf(path) !== undefined),
    dependencies: findDependencies(texts),
    licences: findLicences(texts),
    layout: measureLayout(files.map(({ path }) => path).filter((path) => !generated.has(path))),
  };
}
