import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const NEW_KEY = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"];

/** A certificate authority that lasts as long as its folder. */
export class Authority {
  readonly certificate: string;
  #folder: string;

  constructor(folder: string, name: string) {
    this.#folder = folder;
    mkdirSync(folder, { recursive: true });
    const usage = ["-addext", "keyUsage=critical,keyCertSign"];
    this.#openssl([
      "req",
      "-x509",
      ...NEW_KEY,
      ...usage,
      "-subj",
      `/CN=${name}`,
      "-keyout",
      "ca.key",
      "-out",
      "ca.pem",
    ]);
    this.certificate = readFileSync(join(folder, "ca.pem"), "utf8");
  }

  sign(request: string, names: string[]): string {
    const extensions = `subjectAltName=${names.map((name) => `DNS:${name}`)}\nauthorityKeyIdentifier=keyid\n`;
    writeFileSync(join(this.#folder, "extensions"), extensions);
    return this.#openssl(
      ["x509", "-req", "-CA", "ca.pem", "-CAkey", "ca.key", "-CAcreateserial", "-extfile", "extensions"],
      request,
    );
  }

  request(name: string): { key: string; request: string } {
    const request = this.#openssl(["req", "-new", ...NEW_KEY, "-subj", `/CN=${name}`, "-keyout", "last.key"]);
    return { key: readFileSync(join(this.#folder, "last.key"), "utf8"), request };
  }

  issue(...names: [string, ...string[]]): { key: string; cert: string } {
    const { key, request } = this.request(names[0]);
    return { key, cert: this.sign(request, names) };
  }

  #openssl(args: string[], input = ""): string {
    return execFileSync("openssl", args, { cwd: this.#folder, input, encoding: "utf8", stdio: "pipe" });
  }
}
