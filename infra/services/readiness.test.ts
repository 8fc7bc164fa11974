import assert from "node:assert/strict";
import { createServer } from "node:http";
import { test } from "node:test";
import { Hopeless } from "../../agent/runtime/time.ts";
import { Gateway } from "../../agent/secretary/gateway/gateway.ts";
import { Ledger } from "../../agent/secretary/gateway/ledger.ts";
import { LIST_PRICES } from "../../agent/secretary/gateway/prices.ts";
import { serve } from "../../agent/secretary/http.ts";
import { openStore } from "../../agent/secretary/store/store.ts";
import { Authority } from "../../rehearsal/machines/internet/authority.ts";
import { CloudflareProxy } from "../../rehearsal/machines/internet/proxy.ts";
import { Cloudflare } from "../../rehearsal/providers/cloudflare.ts";
import { serveModel } from "../../rehearsal/support/demo.ts";
import { scratch } from "../../rehearsal/support/scratch.ts";
import { listen } from "../../scripts/processes.ts";
import { chatSocket, doormanAnswers, isChallenge, modelsAreReachable, visitSite } from "./readiness.ts";

test("one retired model is a warning; two, or a rejected key, are hopeless", async (t) => {
  const { model, url } = await serveModel();
  const ledger = new Ledger(openStore(":memory:"), { day: 0, month: 0 });
  const gateway = new Gateway({ url, apiKey: model.key, prices: LIST_PRICES }, ledger, () => {});
  const server = serve({
    "POST /v1/messages/count_tokens": (request, response) => gateway.countTokens(request, response),
  });
  t.after(() => server.close().closeAllConnections());
  const config = {
    gateway: { url: `http://127.0.0.1:${await listen(server, 0)}`, token: "token" },
    model: "claude-haiku-5-5",
    investigationModel: "claude-sonnet-4-6",
  };
  const { mock } = t.mock.method(console, "error", () => {});
  const hopeless = (words) => (error) => error instanceof Hopeless && words.test(error.message);
  await modelsAreReachable(config);
  assert.equal(mock.callCount(), 0);
  model.retired.add(config.investigationModel);
  await modelsAreReachable(config);
  assert.match(mock.calls.at(-1).arguments[0], /^Warning: .*claude-sonnet-4-6\. Set investigationModel/);
  model.retired.add(config.model);
  await assert.rejects(modelsAreReachable(config), hopeless(/Set model .* Set investigationModel/));
  model.key = "another";
  await assert.rejects(modelsAreReachable(config), hopeless(/rejects the API key/));
});

test("a zone that already has Bot Fight Mode gives a warning, and a refusal of another kind is no challenge", async (t) => {
  const cloudflare = new Cloudflare(new Authority(scratch(), "Unused"));
  const proxy = new CloudflareProxy(cloudflare).attach(createServer(), true);
  t.after(() => proxy.close().closeAllConnections());
  const name = `127.0.0.1:${await listen(proxy, 0)}`;
  const chat = () => doormanAnswers(chatSocket(`http://${name}`), "doorman");
  await assert.rejects(chat(), (error) => !isChallenge(error) && /answered 530/.test(error.message));

  cloudflare.records.add({ name, type: "A", content: "127.0.0.1", proxied: true });
  cloudflare.fightMode = true;
  await assert.rejects(chat(), isChallenge);
  assert.match(await visitSite(`http://${name}`, "doorman"), /Bot Fight Mode.*was not tried. Open http/);
});
