import { Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from "@a2a-js/sdk";
import { TaskNotCancelableError } from "@a2a-js/sdk/errors";
import { AgentEvent, type AgentExecutor } from "@a2a-js/sdk/server";
import { HandOff, Outcome, TASK_STATES } from "../../contract/hand-off.ts";
import { explain, log } from "../../contract/log.ts";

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
