import assert from "node:assert/strict";
import { test } from "node:test";
import { Hetzner } from "../../rehearsal/providers/hetzner.ts";
import { deriveKeys } from "../settings/keys.ts";
import { accessLabels } from "./labels.ts";
import { obstaclesIn } from "./survey.ts";

const SETTINGS = {
  name: "d",
  location: "fsn1",
  edgeType: "cx23",
  officeType: "cx33",
  sshPort: 2222,
  edgeGeneration: 1,
  rootSecret: "a",
};
const keys = deriveKeys("a", 1);
const ours = (name, labels = {}) => ({ name, labels: { doorman: "d", ...labels }, location: "fsn1" });
const edge = { ...ours("d-edge", accessLabels(SETTINGS, keys, "edge")), serverType: "cx23", primaryDiskSize: 40 };
const office = { ...ours("d-office", accessLabels(SETTINGS, keys, "office")), serverType: "cx33", primaryDiskSize: 80 };
const EMPTY = { servers: [], primaryIps: [], firewalls: [], serverTypes: new Hetzner(undefined).serverTypes };
const DEPLOYED = {
  ...EMPTY,
  servers: [edge, office],
  primaryIps: [ours("d-ipv4")],
  firewalls: [ours("d-live", { office: "hetzner" })],
};
const OWN = { officeSsh: { host: "nas" }, officeSshKey: "key", officeHostKey: "ssh-ed25519 AAAA" };
const obstacles = (inventory, changes) => {
  const settings = { ...SETTINGS, ...changes };
  return obstaclesIn(inventory, settings, deriveKeys(settings.rootSecret, 1));
};

const ALLOWED = {
  "a first up": [EMPTY, {}],
  "a larger server": [DEPLOYED, { edgeType: "cx33" }],
  "servers whose types are no longer sold": [{ ...DEPLOYED, serverTypes: [] }, {}],
  "any officeType, when the office is the owner's": [EMPTY, { ...OWN, officeType: "cx11" }],
  "a new generation once the edge is gone": [{ ...DEPLOYED, servers: [office] }, { edgeGeneration: 2 }],
};
for (const [name, [inventory, changes]] of Object.entries(ALLOWED)) {
  test(`allowed: ${name}`, () => assert.deepEqual(obstacles(inventory, changes), []));
}

const soldOut = EMPTY.serverTypes.map((type) =>
  type.name === "cx33" ? { ...type, locations: [{ name: "fsn1", available: false }] } : type,
);
const REFUSED = {
  "a type that is not sold there": [
    EMPTY,
    { location: "ash", officeType: "cpx11" },
    /cx23 is not sold in ash.*edgeType to one of cpx11.*location to one of fsn1, nbg1, hel1/,
  ],
  "a type that does not exist": [EMPTY, { edgeType: "cx11" }, /cx11 is not sold in fsn1.*cx23, cx33, cax11/],
  "resizing to a type that is sold out": [
    { ...DEPLOYED, serverTypes: soldOut },
    { edgeType: "cx33" },
    /cx33 is not sold/,
  ],
  "another processor": [
    DEPLOYED,
    { edgeType: "cax11" },
    /processor, so it would replace d-edge.*back to cx23.*doorman purge/,
  ],
  "a smaller disk": [DEPLOYED, { officeType: "cx23" }, /smaller disk, so it would replace d-office.*doorman restore/],
  "another location": [DEPLOYED, { location: "hel1" }, /would replace d-edge. Set location back to fsn1/],
  "another location, with only the addresses left": [
    { ...DEPLOYED, servers: [] },
    { location: "hel1" },
    /would replace d-ipv4/,
  ],
  "another root secret": [DEPLOYED, { rootSecret: "b" }, /rootSecret is not the one that d-edge/],
  "another root secret, with only the office left": [
    { ...DEPLOYED, servers: [office] },
    { rootSecret: "b" },
    /not the one that d-office/,
  ],
  "another SSH port, with only the office left": [
    { ...DEPLOYED, servers: [office] },
    { sshPort: 2200 },
    /sshPort cannot change while d-office exists. Set it back to 2222/,
  ],
  "another generation": [DEPLOYED, { edgeGeneration: 2 }, /back to 1, or run `doorman rebuild-edge`/],
  "moving the office": [DEPLOYED, OWN, /office cannot move.*pulumi destroy/],
  "the name of the owner's server": [
    { ...EMPTY, servers: [{ ...edge, labels: {} }] },
    {},
    /server that is not ours is already named d-edge/,
  ],
};
for (const [name, [inventory, changes, wayOut]] of Object.entries(REFUSED)) {
  test(`refused: ${name}`, () => {
    const [only, ...others] = obstacles(inventory, changes);
    assert.match(only, wayOut);
    assert.deepEqual(others, []);
  });
}
