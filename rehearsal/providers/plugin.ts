/**
 * Serves a stand-in to Pulumi's real engine as a provider plugin. The SDK's own helper is not used: it hands a
 * provider neither its configuration nor a resource's old inputs.
 */

import { createRequire } from "node:module";
import { isDeepStrictEqual, promisify } from "node:util";
import grpc from "@grpc/grpc-js";
import pluginProto from "@pulumi/pulumi/proto/plugin_pb.js";
import service from "@pulumi/pulumi/proto/provider_grpc_pb.js";
import proto from "@pulumi/pulumi/proto/provider_pb.js";
import { isRpcSecret, unwrapRpcSecret } from "@pulumi/pulumi/runtime/rpc.js";
import empty from "google-protobuf/google/protobuf/empty_pb.js";
import struct, { type JavaScriptValue, type Struct } from "google-protobuf/google/protobuf/struct_pb.js";
import { z } from "zod";
import { explain } from "../../agent/runtime/program.ts";

export type Properties = Record<string, unknown>;
export type Stored<T> = T & { id: string };

/** One type of resource. `State` is what the provider reports back. */
export interface Kind<Inputs extends Properties = Properties, State extends Properties = Inputs> {
  /** Strict, so that an input which the stand-in does not understand is an error and not ignored. */
  inputs: z.ZodType<Inputs>;
  replaces?: string[];
  /** Outputs that a preview of an update cannot know. */
  volatile?: string[];
  create(inputs: Inputs, name: string): Promise<Stored<State>> | Stored<State>;
  update?(old: Stored<State>, inputs: Inputs, name: string): Promise<State> | State;
  delete?(old: Stored<State>, name: string): Promise<void> | void;
  /** For import and refresh. Without it, the state is taken to be right. */
  read?(id: string, old: Partial<State>): Stored<State> | undefined;
}

export interface StandIn {
  kinds: Record<string, Kind>;
  lookUps?: Record<string, (args: Properties) => Properties>;
  /** Throws what the real service would, given these provider settings. */
  authorise?(config: Properties): void;
}

export interface Watcher {
  /** Hears of every create, update and delete that reaches the provider. */
  record(change: string): void;
  /** The worst moment for an interruption: the change has been made, and the engine never hears of it. */
  losesReply(change: string): boolean;
}

export function kind<Inputs extends Properties, State extends Properties = Inputs>(
  definition: Kind<Inputs, NoInfer<State>>,
): Kind {
  return definition as unknown as Kind;
}

function decode(message: Struct | undefined): Properties {
  const entries = Object.entries(message?.toJavaScript() ?? {});
  return Object.fromEntries(entries.filter(([key, value]) => value !== null && !key.startsWith("__")));
}

function encode(properties: Properties): Struct {
  return struct.Struct.fromJavaScript(JSON.parse(JSON.stringify(properties)) as Record<string, JavaScriptValue>);
}

function changedKeys(before: Properties, after: Properties): string[] {
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].filter(
    (key) => !isDeepStrictEqual(before[key], after[key]),
  );
}

function only(properties: Properties, keep: (key: string) => boolean): Properties {
  return Object.fromEntries(Object.entries(properties).filter(([key]) => keep(key)));
}

interface Request {
  getType(): string;
  getName(): string;
}

/** A provider's settings are the one place where secrets arrive wrapped: it has not yet said whether it takes them. */
function unwrapped(settings: Properties): Properties {
  const value = (given: unknown): unknown => (isRpcSecret(given) ? unwrapRpcSecret(given) : given);
  return Object.fromEntries(Object.entries(settings).map(([key, given]) => [key, value(given)]));
}

function handlers(
  version: string,
  standIn: StandIn,
  { record, losesReply }: Watcher,
): Record<string, (request: never) => unknown> {
  let config: Properties = {};
  const kindOf = (request: Request): Kind => {
    const found = standIn.kinds[request.getType()];
    if (!found) throw new Error(`There is no stand-in for ${request.getType()}.`);
    return found;
  };
  const change = async <T>(verb: string, request: Request, make: (kind: Kind) => T): Promise<Awaited<T>> => {
    standIn.authorise?.(config);
    const description = `${verb} ${request.getType().split(":").at(-1)} ${request.getName()}`;
    record(description);
    const result = await make(kindOf(request));
    if (losesReply(description)) throw new Error("The connection was lost.");
    return result;
  };
  const stored = (id: string, state: Struct | undefined): Stored<Properties> => ({ ...decode(state), id });

  return {
    attach: () => new empty.Empty(),
    cancel: () => new empty.Empty(),
    getPluginInfo: () => new pluginProto.PluginInfo().setVersion(version),
    configure(request: proto.ConfigureRequest) {
      config = unwrapped(decode(request.getArgs()));
      // It does not accept secrets, so the engine unwraps them on the way in and wraps them again on the way out.
      return new proto.ConfigureResponse().setSupportspreview(true);
    },
    invoke(request: proto.InvokeRequest) {
      standIn.authorise?.(config);
      const lookUp = standIn.lookUps?.[request.getTok()];
      if (!lookUp) throw new Error(`There is no stand-in for ${request.getTok()}.`);
      return new proto.InvokeResponse().setReturn(encode(lookUp(decode(request.getArgs()))));
    },
    check: (request: proto.CheckRequest) => new proto.CheckResponse().setInputs(request.getNews()),
    diff(request: proto.DiffRequest) {
      const changed = changedKeys(decode(request.getOldInputs()), decode(request.getNews()));
      const { DIFF_SOME, DIFF_NONE } = proto.DiffResponse.DiffChanges;
      return new proto.DiffResponse()
        .setChanges(changed.length > 0 ? DIFF_SOME : DIFF_NONE)
        .setDiffsList(changed)
        .setReplacesList(changed.filter((key) => kindOf(request).replaces?.includes(key)));
    },
    async create(request: proto.CreateRequest) {
      if (request.getPreview()) return new proto.CreateResponse().setProperties(request.getProperties());
      const { id, ...state } = await change("create", request, (kind) =>
        kind.create(kind.inputs.parse(decode(request.getProperties())), request.getName()),
      );
      return new proto.CreateResponse().setId(id).setProperties(encode(state));
    },
    async update(request: proto.UpdateRequest) {
      const [old, inputs] = [stored(request.getId(), request.getOlds()), decode(request.getNews())];
      if (request.getPreview()) {
        const known = only(old, (key) => !kindOf(request).volatile?.includes(key));
        return new proto.UpdateResponse().setProperties(encode({ ...known, ...inputs }));
      }
      const state = await change("update", request, (kind) => {
        if (!kind.update) throw new Error(`${request.getType()} cannot be updated.`);
        return kind.update(old, kind.inputs.parse(inputs), request.getName());
      });
      return new proto.UpdateResponse().setProperties(encode(only(state, (key) => key !== "id")));
    },
    async delete(request: proto.DeleteRequest) {
      await change("delete", request, (kind) =>
        kind.delete?.(stored(request.getId(), request.getProperties()), request.getName()),
      );
      return new empty.Empty();
    },
    read(request: proto.ReadRequest) {
      standIn.authorise?.(config);
      const kind = kindOf(request);
      const response = new proto.ReadResponse();
      if (!kind.read)
        return response.setId(request.getId()).setProperties(request.getProperties()).setInputs(request.getInputs());
      const found = kind.read(request.getId(), decode(request.getProperties()));
      if (!found) return response;
      const { id, ...state } = found;
      const inputs = only(state, (key) => key in (kind.inputs as unknown as z.ZodObject).shape);
      // A refresh keeps the inputs that cannot be read back. An import has none to keep.
      return response
        .setId(id)
        .setProperties(encode({ ...decode(request.getProperties()), ...state }))
        .setInputs(encode({ ...decode(request.getInputs()), ...inputs }));
    },
  };
}

export async function servePlugin(
  name: string,
  standIn: StandIn,
  watcher: Watcher,
): Promise<{ port: number; close(): void }> {
  const server = new grpc.Server({ "grpc.max_receive_message_length": -1 });
  const unary = Object.entries(handlers(pluginVersion(name), standIn, watcher)).map(
    ([method, handle]): [string, grpc.handleUnaryCall<unknown, unknown>] => [
      method,
      async (call, reply) => {
        try {
          reply(null, await handle(call.request as never));
        } catch (error) {
          reply({
            code: grpc.status.UNKNOWN,
            details: error instanceof z.ZodError ? z.prettifyError(error) : explain(error),
          });
        }
      },
    ],
  );
  server.addService(service.ResourceProviderService, Object.fromEntries(unary));
  const port = await promisify(server.bindAsync.bind(server))("127.0.0.1:0", grpc.ServerCredentials.createInsecure());
  return { port, close: () => server.forceShutdown() };
}

/** The version of a provider that its SDK asks for. */
export function pluginVersion(name: string): string {
  return createRequire(import.meta.url)(`@pulumi/${name}/package.json`).version;
}
