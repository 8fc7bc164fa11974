import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import ts from "typescript";

function git(...args: string[]): string {
  return execFileSync("git", args, { cwd: `${import.meta.dirname}/../..`, encoding: "utf8" });
}

/** Where this project's last commit declares a test, as path:line. By TypeScript's parser, and so not by the doorman's method. */
function declaredTests(): string[] {
  const paths = git("ls-tree", "-r", "--name-only", "HEAD").split("\n");
  return paths
    .filter((path) => path.endsWith(".test.ts"))
    .flatMap((path) => {
      const file = ts.createSourceFile(path, git("show", `HEAD:${path}`), ts.ScriptTarget.Latest, true);
      const found: string[] = [];
      const visit = (node: ts.Node): void => {
        if (ts.isCallExpression(node) && node.expression.getText() === "test") {
          found.push(`${path}:${file.getLineAndCharacterOfPosition(node.getStart()).line + 1}`);
        }
        node.forEachChild(visit);
      };
      visit(file);
      return found;
    });
}

/** Fails unless the answer gives this project's number of tests, and points at one of them. */
export function assertKnowsOurTests(answer: string): void {
  const tests = declaredTests();
  assert.match(answer, new RegExp(`\\b${tests.length} tests\\b`));
  const reference = /[\w/.-]+\.ts:\d+/.exec(answer)?.[0] ?? "";
  assert.ok(tests.includes(reference), `No test starts at "${reference}", in: ${answer}`);
}
