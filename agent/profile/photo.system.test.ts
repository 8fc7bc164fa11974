import assert from "node:assert/strict";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { launchBrowser } from "../../rehearsal/support/browser.ts";
import { scratch } from "../../rehearsal/support/scratch.ts";
import { listen } from "../../scripts/processes.ts";
import { getPhoto } from "./photo.ts";

/** Two pixels by one, to be turned on end, with HOME wherever the format has room for it. Pillow wrote them. */
const PICTURES = {
  jpg: Buffer.from(
    "/9j/4AAQSkZJRgABAQAAAQABAAD/4QA0RXhpZgAATU0AKgAAAAgAAgEOAAIAAAAFAAAAJgESAAMAAAABAAYAAAAAAABIT01FAAD//gAGSE9NRf/bAEMACAYGBwYFCAcHBwkJCAoMFA0MCwsMGRITDxQdGh8eHRocHCAkLicgIiwjHBwoNyksMDE0NDQfJzk9ODI8LjM0Mv/bAEMBCQkJDAsMGA0NGDIhHCEyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMv/AABEIAAEAAgMBIgACEQEDEQH/xAAVAAEBAAAAAAAAAAAAAAAAAAAABv/EABQQAQAAAAAAAAAAAAAAAAAAAAD/xAAUAQEAAAAAAAAAAAAAAAAAAAAG/8QAFBEBAAAAAAAAAAAAAAAAAAAAAP/aAAwDAQACEQMRAD8AigBoPf/Z",
    "base64",
  ),
  png: Buffer.from(
    "iVBORw0KGgoAAAANSUhEUgAAAAIAAAABCAIAAAB7QOjdAAAABnRFWHRhAEhPTUWzZvUQAAAACmlUWHRiAAAAAABIT01F/Zqz/wAAAA96VFh0YwAAeJzz8Pd1BQAC8AEq7t67eQAAACxlWElmTU0AKgAAAAgAAgEOAAIAAAAFAAAAJgESAAMAAAABAAYAAAAAAABIT01FAACc4chmAAAAD0lEQVR4nGNkaGBgYGAAAAKOAILeuII9AAAAAElFTkSuQmCC",
    "base64",
  ),
  webp: Buffer.from(
    "UklGRmIAAABXRUJQVlA4WAoAAAAIAAAAAQAAAAAAVlA4TA8AAAAvAQAAAAdQwIj+ByKi/wEARVhJRiwAAABNTQAqAAAACAACAQ4AAgAAAAUAAAAmARIAAwAAAAEABgAAAAAAAEhPTUUAAA==",
    "base64",
  ),
};
const fileOf = (content) => join(scratch({ photo: content }), "photo");

test("a photo loses what the camera added, and a browser still shows it, a JPEG upright", async (t) => {
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const page = await browser.newPage();
  for (const [kind, picture] of Object.entries(PICTURES)) {
    const given = kind === "webp" ? picture : Buffer.concat([picture, Buffer.from("HOME")]);
    const { extension, content } = await getPhoto(fileOf(given), scratch(), assert.fail);
    assert.deepEqual([extension, picture.includes("HOME"), /HOME|zTXt/.test(content)], [kind, true, false]);
    await page.setContent(`<img src="data:image/${kind};base64,${content.toString("base64")}">`);
    const size = await page.locator("img").evaluate((image) => [image.naturalWidth, image.naturalHeight]);
    assert.deepEqual(size, kind === "jpg" ? [1, 2] : [2, 1]);
  }
});

test("one from a URL is fetched once, and one that cannot be used gives a warning with the cause", async (t) => {
  let requests = 0;
  const server = createServer(({ url }, response) => {
    requests++;
    response.writeHead(url === "/me" ? 200 : 404).end(PICTURES.jpg);
  });
  const [host, cache] = [`http://127.0.0.1:${await listen(server, 0)}`, scratch()];
  t.after(() => server.close().closeAllConnections());
  const first = await getPhoto(`${host}/me`, cache, assert.fail);
  assert.deepEqual([await getPhoto(`${host}/me`, cache, assert.fail), requests], [first, 1]);
  for (const [source, cause] of [
    [`${host}/gone`, /answered 404/],
    [join(cache, "none.jpg"), /no such file/],
    [fileOf("<svg onload=x>"), /not a JPEG, PNG or WebP/],
    [fileOf(PICTURES.jpg.subarray(0, 90)), /damaged/],
    [fileOf(PICTURES.png.subarray(0, 40)), /damaged/],
    [fileOf(Buffer.alloc(5_000_001)), /larger than 5 MB/],
  ]) {
    const warnings = [];
    assert.equal(await getPhoto(source, cache, (warning) => warnings.push(warning)), undefined);
    assert.match(warnings.join(), cause);
  }
});
