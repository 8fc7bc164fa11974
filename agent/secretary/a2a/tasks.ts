import { type ListTasksRequest, type ListTasksResponse, Task } from "@a2a-js/sdk";
import { InMemoryTaskStore, type ServerCallContext, type TaskStore } from "@a2a-js/sdk/server";
import type { Store } from "../store.ts";

/** A refused request makes a task too, so without this the edge could fill the disk. */
const MAX_TASKS = 500;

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
      .prepare("DELETE FROM tasks WHERE rowid IN (SELECT rowid FROM tasks ORDER BY rowid DESC LIMIT -1 OFFSET ?)")
      .run(MAX_TASKS);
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
