import { git, listFiles, type Snapshot } from "../git.ts";
import { looksGenerated, type OwnFile, ownFiles } from "../own-files.ts";
import { findSecrets } from "../secrets.ts";
import { cleared, MASK, maskedLines, readTexts, type Scan, type Secret } from "../shown.ts";
import { type CiConfig, ciSystemOf, findCi } from "./ci.ts";
import { findDependencies, isManifest, type Manifest } from "./dependencies.ts";
import {
  countedAs,
  identify,
  type LanguageShare,
  mayBeSource,
  measureLanguages,
  type SourceFile,
} from "./languages.ts";
import { findLicences, isLicenceFile, type Licence } from "./licence.ts";
import { findSummary, isReadme, type Summary } from "./summary.ts";
import { FIXTURE, readTests, sumTests, type TestFile, type Tests } from "./tests.ts";
import { quotable, ranked, type Texts } from "./text.ts";
import { type Coverage, configuresTools, findCoverageAndLint, type Tool } from "./tools.ts";

/** What code can say for certain about one commit. The model explains these and computes nothing. */
export interface Facts extends Scan {
  commit: string;
  committedOn: string;
  summary: Summary | null;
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
async function survey(gitDir: string, files: (OwnFile & { secrets: Secret[] })[]): Promise<Survey> {
  const found: Survey = { sources: [], testFiles: [], texts: new Map(), generated: new Set() };
  const configuration = new Set(files.filter(({ path }) => isConfiguration(path)));
  const wanted = files.filter(
    (file) => mayBeSource(file.path) || countedAs(file, undefined) || isReadme(file.path) || configuration.has(file),
  );
  for await (const [file, text, size] of readTexts(gitDir, wanted)) {
    const { path, marks } = file;
    if (isReadme(path)) found.texts.set(path, maskedLines(text, file.secrets, "").join("\n"));
    const language = identify(path, text);
    if (configuration.has(file) || language === "Shell") found.texts.set(path, text);
    const counted = countedAs(file, language);
    if (!(language ?? counted) || (marks.documentation ?? MANUAL_PAGE.test(path))) continue;
    if (marks.generated ?? looksGenerated(path, text)) {
      found.generated.add(path);
      continue;
    }
    if (counted) found.sources.push({ path, size, language: counted });
    const tests = readTests(path, language ?? (counted as string), text);
    if (tests) found.testFiles.push(tests);
  }
  return found;
}

/** Commands are quoted. They are masked only now, since a masked line would change what the file means. */
function withoutSecrets(config: CiConfig, secrets: Secret[]): CiConfig {
  const own = secrets.filter(({ path }) => path === config.path);
  const runs = config.runs.map((step) =>
    own.some(({ line = 1, endLine = line }) => line <= step.endLine && step.startLine <= endLine)
      ? { ...step, command: MASK }
      : step,
  );
  return { ...config, runs };
}

export async function computeFacts(snapshot: Snapshot): Promise<Facts> {
  const { gitDir, commit } = snapshot;
  const scan = await findSecrets(snapshot);
  const files = cleared(await ownFiles(gitDir, await listFiles(snapshot)), scan.secrets);
  const { sources, testFiles, texts, generated } = await survey(gitDir, files);
  const manifests = [...texts].flatMap(([path, text]) =>
    isManifest(path) || path.endsWith("_helper.rb") ? [text] : [],
  );
  return {
    commit,
    committedOn: await git(["--git-dir", gitDir, "log", "-1", "--no-show-signature", "--format=%cs", commit]),
    summary: findSummary(texts),
    languages: measureLanguages(sources),
    tests: sumTests(testFiles, manifests.join("\n")),
    ci: findCi(texts).map((config) => withoutSecrets(config, scan.secrets)),
    ...findCoverageAndLint(
      texts,
      (path) => (isManifest(path) && !path.endsWith(".tf")) || ciSystemOf(path) !== undefined,
    ),
    dependencies: findDependencies(texts),
    licences: findLicences(texts),
    layout: measureLayout(files.map(({ path }) => path).filter((path) => !generated.has(path))),
    ...scan,
  };
}

export interface Layout {
  files: number;
  /** Top-level folders, fullest first, without the hidden ones. */
  folders: { name: string; files: number }[];
}

const MAX_FOLDERS = 20;

export function measureLayout(paths: string[]): Layout {
  const tops = paths.flatMap((path) => /^[^./][^/]*(?=\/)/.exec(path) ?? []);
  const folders = ranked(tops.map((name) => [name, 1])).slice(0, MAX_FOLDERS);
  return { files: paths.length, folders: folders.map(([name, files]) => ({ name: quotable(name, 40), files })) };
}
