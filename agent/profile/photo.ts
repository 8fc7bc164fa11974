/** The owner's photo, made fit to publish. One from a URL is copied, so that no visitor's browser calls a third party. */
import { createHash } from "node:crypto";
import { createReadStream, existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { explain } from "../runtime/program.ts";

export interface Photo {
  extension: "jpg" | "png" | "webp";
  content: Buffer;
}

const MAX_MEGABYTES = 5;
const DEADLINE_MS = 20_000;

/** All of Exif that is needed to show the picture upright. */
function orientationOf(exif: Buffer): Buffer[] {
  const tiff = exif.subarray(10);
  const isLittle = tiff[0] === 0x49;
  const number = (at: number, bytes: number): number =>
    isLittle ? tiff.readUIntLE(at, bytes) : tiff.readUIntBE(at, bytes);
  const directory = number(4, 4);
  const entries = Array.from({ length: number(directory, 2) }, (_, index) => directory + 2 + 12 * index);
  const entry = entries.find((at) => number(at, 2) === 0x112);
  if (!entry) return [];
  const kept = Buffer.from("ffe100224578696600004d4d002a00000008000101120003000000010000000000000000", "hex");
  kept.writeUInt16BE(number(entry + 8, 2), 28);
  return [kept];
}

function cleanJpeg(image: Buffer): Buffer {
  const kept = [image.subarray(0, 2)];
  let at = 2;
  while (image.readUInt16BE(at) !== 0xffda) {
    const segment = image.subarray(at, at + 2 + image.readUInt16BE(at + 2));
    const [marker = 0, name] = [segment[1], segment.toString("latin1", 4, 8)];
    if (name === "Exif") kept.push(...orientationOf(segment));
    else if (marker < 0xe0 || ["JFIF", "ICC_", "Adob"].includes(name)) kept.push(segment);
    at += segment.length;
  }
  // A phone may add a second picture or a film after the end, each with a place of its own.
  const end = image.indexOf("ffd9", at, "hex");
  if (end < 0) throw new RangeError();
  return Buffer.concat([...kept, image.subarray(at, end + 2)]);
}

function cleanPng(image: Buffer): Buffer {
  const kept = [image.subarray(0, 8)];
  for (let at = 8, name = ""; name !== "IEND"; ) {
    const chunk = image.subarray(at, at + 12 + image.readUInt32BE(at));
    name = chunk.toString("latin1", 4, 8);
    if (!/^(eXIf|[tiz][ET]Xt|tIME|caBX)$/.test(name)) kept.push(chunk);
    at += chunk.length;
  }
  return Buffer.concat(kept);
}

function cleanWebp(image: Buffer): Buffer {
  const kept = [image.subarray(0, 12)];
  for (let at = 12; at < image.length; ) {
    const size = image.readUInt32LE(at + 4);
    const chunk = image.subarray(at, at + 8 + size + (size % 2));
    if (/^(VP8.|ALPH|ICCP|ANIM|ANMF)/.test(chunk.toString("latin1", 0, 4))) kept.push(chunk);
    at += chunk.length;
  }
  const clean = Buffer.concat(kept);
  clean.writeUInt32LE(clean.length - 8, 4);
  // These two flags announce Exif and XMP.
  if (clean.toString("latin1", 12, 16) === "VP8X") clean.writeUInt8(clean.readUInt8(20) & ~0b1100, 20);
  return clean;
}

/** Without what a camera adds, which often says where the owner lives. */
function cleaned(image: Buffer): Photo {
  const start = image.toString("latin1", 0, 12);
  try {
    if (start.startsWith("\xff\xd8\xff")) return { extension: "jpg", content: cleanJpeg(image) };
    if (start.startsWith("\x89PNG")) return { extension: "png", content: cleanPng(image) };
    if (/^RIFF.{4}WEBP/s.test(start)) return { extension: "webp", content: cleanWebp(image) };
  } catch {
    throw new Error("it is damaged");
  }
  throw new Error("it is not a JPEG, PNG or WebP picture");
}

async function read(stream: AsyncIterable<Uint8Array>): Promise<Photo> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of stream) {
    bytes += chunk.length;
    if (bytes > MAX_MEGABYTES * 1e6)
      throw new Error(`it is larger than ${MAX_MEGABYTES} MB. 800 pixels a side are enough`);
    chunks.push(chunk);
  }
  return cleaned(Buffer.concat(chunks));
}

/** A copy in the cache is used, so that a preview is repeatable. */
async function download(url: string, cache: string): Promise<Photo> {
  const file = join(cache, createHash("sha256").update(url).digest("hex"));
  if (existsSync(file)) return read(createReadStream(file));
  const response = await fetch(url, { signal: AbortSignal.timeout(DEADLINE_MS) });
  if (!response.ok || !response.body) throw new Error(`the download answered ${response.status}`);
  const photo = await read(response.body);
  mkdirSync(cache, { recursive: true });
  writeFileSync(`${file}.new`, photo.content);
  renameSync(`${file}.new`, file);
  return photo;
}

/** Undefined if the profile has none or, with a warning, it cannot be had. */
export async function getPhoto(
  source: string | undefined,
  cache: string,
  warn: (warning: string) => void,
): Promise<Photo | undefined> {
  if (!source) return undefined;
  try {
    return await (/^(https?|data):/i.test(source)
      ? download(source, cache)
      : read(createReadStream(source.startsWith("file:") ? new URL(source) : source)));
  } catch (error) {
    warn(`Going without the photo. ${source.slice(0, 200)} cannot be used: ${explain(error)}.`);
    return undefined;
  }
}
