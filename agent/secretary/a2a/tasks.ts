import {
  type ListTasksRequest,
  type ListTasksResponse,
  Task,
  TaskArtifactUpdateEvent,
  TaskStatusUpdateEvent,
} from "@a2a-js/sdk";
import { TaskNotCancelableError } from "@a2a-js/sdk/errors";
import {
  AgentEvent,
  type AgentExecutor,
  InMemoryTaskStore,
  type ServerCallContext,
  type TaskStore,
} from "@a2a-js/sdk/server";
import { HandOff, Outcome, TASK_STATES } from "../../protocol/hand-off.ts";
import { explain, log } from "../../runtime/program.ts";
import type { Store } from "../store/store.ts";

/** Runs one typed request as a task, whose one artifact is the outcome. */
export function executor(take: (handOff: HandOff) => Promise<Outcome>): AgentExecutor {
  const outcomeOf = async (data: unknown): Promise<Outcome> => {
    const handOff = HandOff.safeParse(data).data;
    if (!handOff) return { type: "refused", reason: "malformed" };
    try {
      return Outcome.parse(await take(handOff));
    } catch (error) {
      // The SDK would send an error's message to the edge.
      log(`Could not take a request for ${handOff.type}: ${explain(error)}`);
      return { type: "failed", reason: "office" };
    }
  };
  return {
    async execute({ taskId, contextId, userMessage: { parts } }, bus) {
      const status = (state: string): object => ({ state, timestamp: new Date().toISOString() });
      bus.publish(AgentEvent.task(Task.fromJSON({ id: taskId, contextId, status: status("TASK_STATE_WORKING") })));
      const content = parts.length === 1 ? parts[0]?.content : undefined;
      const outcome = await outcomeOf(content?.$case === "data" ? content.value : undefined);
      const artifact = { artifactId: "outcome", parts: [{ data: outcome, mediaType: "application/json" }] };
      bus.publish(
        AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON({ taskId, contextId, artifact, lastChunk: true })),
      );
      bus.publish(
        AgentEvent.statusUpdate(
          TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status: status(TASK_STATES[outcome.type]) }),
        ),
      );
      bus.finished();
    },
    cancelTask: () =>
      Promise.reject(new TaskNotCancelableError("A request cannot be taken back while it is worked on.")),
  };
}

/** A refused request makes a task too, so without this the edge could fill the disk. */
const MAX_TASKS = 500;
/** The longest offer is 150 KB. */
const MAX_BYTES = 8_000_000;

/** Keeps each task's state and outcome for a day. It keeps no history, so it holds nothing that a visitor wrote. */
export class Tasks implements TaskStore {
  #store: Store;

  constructor(store: Store) {
    this.#store = store;
    // Whatever was working on these died with the last process.
    store.exec(`UPDATE tasks SET task = json_set(task, '$.status.state', 'TASK_STATE_FAILED')
                WHERE task ->> '$.status.state' = 'TASK_STATE_WORKING'`);
  }

  async save(task: Task): Promise<void> {
    const json = JSON.stringify(Task.toJSON({ ...task, history: [], metadata: undefined }));
    this.#store.prepare("INSERT OR REPLACE INTO tasks VALUES (?, ?, ?)").run(task.id, Date.now(), json);
    this.#store
      .prepare(
        `DELETE FROM tasks WHERE rowid IN (
           SELECT rowid FROM (
             SELECT rowid, count(*) OVER newer AS n, sum(octet_length(task)) OVER newer AS bytes FROM tasks
             WINDOW newer AS (ORDER BY rowid DESC))
           WHERE n > ? OR bytes > ?)`,
      )
      .run(MAX_TASKS, MAX_BYTES);
  }

  async load(id: string): Promise<Task | undefined> {
    const row = this.#store.prepare("SELECT task FROM tasks WHERE id = ?").get(id);
    return row && Task.fromJSON(JSON.parse(row.task));
  }

  /** They are few, so the SDK's own store can do the filtering and the paging. */
  async list(request: ListTasksRequest, context: ServerCallContext): Promise<ListTasksResponse> {
    const copy = new InMemoryTaskStore();
    for (const { task } of this.#store.prepare("SELECT task FROM tasks").all())
      await copy.save(Task.fromJSON(JSON.parse(task)), context);
    return copy.list(request, context);
  }
}
