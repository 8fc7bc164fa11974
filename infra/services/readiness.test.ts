import assert from "node:assert/strict";
import { test } from "node:test";
import { Hopeless } from "../../agent/runtime/time.ts";
import { Gateway } from "../../agent/secretary/gateway/gateway.ts";
import { Ledger } from "../../agent/secretary/gateway/ledger.ts";
import { LIST_PRICES } from "../../agent/secretary/gateway/prices.ts";
import { serve } from "../../agent/secretary/http.ts";
import { openStore } from "../../agent/secretary/store/store.ts";
import { serveModel } from "../../rehearsal/support/demo.ts";
import { listen } from "../../scripts/processes.ts";
import { modelsAreReachable } from "./readiness.ts";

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
