/** Skills, with a link on each one that the owner's commits, or the dependencies of their own projects, bear out. */
import type { Mirror } from "../../agent/indexer/catalog.ts";
import type { Entry } from "../../agent/profile/profile.ts";
import { type Content, type Html, html, link, pairs } from "../html.ts";
import { counted, detailsOf, namesOf } from "./entries.ts";
import { textOf } from "./markdown.ts";
import type { NotePart } from "./notes.ts";
import { isOwn, pathOf } from "./projects.ts";

export interface Evidence {
  /** From the site's root. */
  path: string;
  text: string;
}

/** A smaller number beside a skill would read as a mark against it. The project's page has it. */
const WORTH_COUNTING = 10;

const keyOf = (name: string): string => name.toLowerCase().replace(/[\s._-]+/g, "");

/** What a CV calls a language, where the indexer has another name for it. */
const LANGUAGES = new Map(
  Object.entries({
    bash: "Shell",
    shellscripting: "Shell",
    golang: "Go",
    js: "JavaScript",
    ts: "TypeScript",
    cpp: "C++",
    csharp: "C#",
    docker: "Dockerfile",
    terraform: "HCL",
    opentofu: "HCL",
    jupyter: "Jupyter Notebook",
    html5: "HTML",
    css3: "CSS",
    python3: "Python",
  }),
);

const POSTGRES = /^(pg|postgres(ql)?|(tokio-)?postgres|psycopg2?(-binary)?|asyncpg|postgrex|npgsql)$|\/(pgx|lib\/pq)\b/;

/** The packages through which a skill is used, where they do not simply bear its name. */
const PACKAGES = new Map(
  Object.entries({
    postgresql: POSTGRES,
    postgres: POSTGRES,
    sqlite: /(^|[/-])(ru|aio)?sqlite3?$/,
    mysql: /^(mysql2|pymysql|mysqlclient)$/,
    redis: /^ioredis$|\/(go-redis|redigo)\b/,
    mongodb: /^(mongoose|pymongo)$|\/mongo-driver\b/,
    kafka: /^(kafkajs|kafka-python|confluent-kafka|rdkafka|kafka-clients)$|\/(sarama|kafka-go|franz-go)$/,
    aws: /^(boto3|@aws-sdk\/.*|aws-sdk.*|aws-cdk-lib|@pulumi\/aws|hashicorp\/aws)$|\/aws-sdk-go\b/,
    kubernetes: /^(k8s\.io\/client-go|sigs\.k8s\.io\/controller-runtime|kube)$/,
    grpc: /^(grpcio|tonic)$/,
    pytorch: /^torch$/,
    rubyonrails: /^rails$/,
    springboot: /\bspring-boot/,
    tailwind: /^tailwindcss$/,
  }),
);

/** A part of a name is not enough: eslint-plugin-react shows no React, nor go-cmp any Go. */
function isPackageOf(skill: string, name: string): boolean {
  const scope = /^@([^/]+)\//.exec(name)?.[1];
  const module = /^[^@/]+\.[^/]+\/(?:.*\/)?([^/]{3,})$/.exec(name.replace(/\/v\d+$/, ""))?.[1];
  const spellings = [skill, skill.replace(/(?<=..)js$/, "")];
  const isNamed = [name, scope, module].some((part) => part && spellings.includes(keyOf(part)));
  return isNamed || Boolean(PACKAGES.get(skill)?.test(name.toLowerCase()));
}

/** The strongest: commits before a dependency, and the project with the most of the owner's commits first. */
export function evidenceFor(skill: string, mirrors: Mirror[]): Evidence | undefined {
  const key = keyOf(skill.replace(/\s*\(.*\)$/, ""));
  const language = keyOf(LANGUAGES.get(key) ?? key);
  const [most] = mirrors
    .flatMap((mirror) =>
      mirror.history.languages.flatMap(({ name, commits }) => (keyOf(name) === language ? { mirror, commits } : [])),
    )
    .sort((a, b) => b.commits - a.commits);
  if (most) {
    const { mirror, commits } = most;
    const how = commits >= WORTH_COUNTING ? counted(commits, "commit") : "used";
    return { path: `${pathOf(mirror)}#commits`, text: `${how} in ${mirror.name}` };
  }
  const user = mirrors
    .filter(isOwn)
    .sort((a, b) => b.history.ownCommits - a.history.ownCommits)
    .find(({ facts }) =>
      facts.dependencies.some(({ runtime, development }) =>
        [...runtime, ...development].some((name) => isPackageOf(key, name)),
      ),
    );
  return user && { path: `${pathOf(user)}#dependencies`, text: `used in ${user.name}` };
}

function tags(skills: string[], mirrors: Mirror[]): Html | false {
  const items = skills.map((skill) => {
    const evidence = evidenceFor(skill, mirrors);
    return evidence
      ? html`<li><a href="${evidence.path}">${skill} <small>${evidence.text}</small></a></li>`
      : html`<li><span>${skill}</span></li>`;
  });
  return items.length > 0 && html`<ul class="skills">${items}</ul>`;
}

/** A skill is a group with keywords, or stands alone. */
export function renderSkills(skills: Entry[], mirrors: Mirror[]): Content {
  const titleOf = (skill: Entry): string => {
    const [name, ...rest] = namesOf(skill);
    return `${name ?? ""}${rest.length > 0 ? ` (${rest.join(", ")})` : ""}`;
  };
  const isGroup = ({ keywords, description, summary, highlights }: Entry): boolean =>
    Boolean(keywords ?? description ?? summary ?? highlights);
  const rows = skills.filter(isGroup).map((group): [Content, Content] => {
    const title = titleOf(group) || "Also";
    const evidence = evidenceFor(title, mirrors);
    const name = evidence ? html`<a href="${evidence.path}">${title}</a>` : link(title, group.url);
    return [name, [tags(group.keywords ?? [], mirrors), detailsOf({ ...group, keywords: [] })]];
  });
  const single = tags(skills.filter((skill) => !isGroup(skill)).map(titleOf), mirrors);
  return rows.length > 0 ? pairs([...rows, ["Also", single]]) : single;
}

/** Of the skills that a note lists in its own words, those that have evidence. */
export function evidenceInNote({ tokens }: NotePart, mirrors: Mirror[]): Content {
  const listed = textOf(tokens).split(/\s*(?:[,;:()/|·\n]|\.(?!\w)|\s(?:and|or|&)\s)\s*/);
  const shown = [...new Set(listed)].filter((skill) => skill && evidenceFor(skill, mirrors));
  return tags(shown, mirrors);
}
