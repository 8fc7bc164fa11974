import type { Place } from "../git.ts";
import { lineAround, type Texts, wholeFile } from "./text.ts";

export interface Licence extends Place {
  /** An SPDX identifier where there is one, or null for a licence file whose terms are not recognised. */
  name: string | null;
}

/** By their wording. Licences name one another, so the one that appears first in the file is taken. */
const WORDING: [string, RegExp][] = [
  ["AGPL-3.0", /gnu affero general public license,? version 3/],
  ["LGPL-3.0", /gnu lesser general public license,? version 3/],
  ["LGPL-2.1", /gnu lesser general public license,? version 2\.1/],
  ["GPL-3.0", /gnu general public license,? version 3/],
  ["GPL-2.0", /gnu general public license,? version 2/],
  ["Apache-2.0", /apache license,? version 2\.0/],
  ["MPL-2.0", /mozilla public license,? (version|v\.) 2\.0/],
  ["EPL-2.0", /eclipse public license - v 2\.0/],
  ["EPL-1.0", /eclipse public license - v 1\.0/],
  ["EUPL-1.2", /european union public licence v\. 1\.2/],
  ["BSL-1.0", /boost software license/],
  ["BUSL-1.1", /business source license 1\.1/],
  ["MIT", /permission is hereby granted, free of charge, to any person obtaining.{0,600}the above copyright notice/],
  [
    "ISC",
    /permission to use, copy, modify, and(\/or)? distribute this software for any purpose with or without fee is hereby granted, provided/,
  ],
  ["0BSD", /distribute this software for any purpose with or without fee is hereby granted\./],
  ["BSD-4-Clause", /redistribution and use in source and binary forms.{0,900}all advertising materials/],
  ["BSD-3-Clause", /redistribution and use in source and binary forms.{0,900}endorse or promote/],
  ["BSD-2-Clause", /redistribution and use in source and binary forms/],
  ["Zlib", /altered source versions must be plainly marked/],
  ["Unlicense", /free and unencumbered software released into the public domain/],
  ["CC0-1.0", /cc0 1\.0 universal/],
  ["CC-BY-SA-4.0", /attribution-sharealike 4\.0/],
  ["CC-BY-4.0", /attribution 4\.0 international/],
  ["WTFPL", /do what the fuck you want to public license/],
  ["public-domain terms", /^\W{0,5}public domain\b/],
  ["MIT", /^\W{0,5}(the )?mit licen[cs]e\b/],
];

const DECLARATION =
  /^ {0,4}"?license"? ?[:=] ?(?:\{ ?text ?= ?)?["']([\w.+-]{2,30}(?: (?:OR|AND|WITH) [\w.+-]{2,30}){0,2})["']/m;

export function isLicenceFile(path: string): boolean {
  return (
    /^((mit-|un)?licen[cs]e|copying)([-._][\w.-]{1,20})?$|^licenses\/[^/]+$/i.test(path) &&
    !/\.(py|js|ts|go|rs|rb|sh)$/.test(path)
  );
}

function recognise(text: string): string | null {
  const words = text
    .slice(0, 40_000)
    .toLowerCase()
    .replace(/[\s*#>]+/g, " ");
  const found = WORDING.map(([name, wording]) => ({ name, at: words.search(wording) })).filter(({ at }) => at >= 0);
  return found.sort((a, b) => a.at - b.at)[0]?.name ?? null;
}

/** The licence files, or else what a manifest at the root declares. */
export function findLicences(texts: Texts): Licence[] {
  const files = [...texts]
    .filter(([path]) => isLicenceFile(path))
    .map(([path, text]) => ({ name: recognise(text), ...wholeFile(path, text) }));
  const recognised = files.filter(({ name }, index) => name && files.findIndex((file) => file.name === name) === index);
  if (recognised.length > 0) return recognised;
  for (const path of ["package.json", "Cargo.toml", "pyproject.toml", "composer.json"]) {
    const text = texts.get(path) ?? "";
    const match = DECLARATION.exec(text);
    if (match?.[1]) return [{ name: match[1], ...lineAround(path, text, match.index) }];
  }
  return files;
}
