export type Payload = Record<string, unknown>;

/** Other names of a field, in order of preference after its own. */
const ALIASES: Readonly<Record<string, readonly string[]>> = {
  hook_event_name: ["hookEventName"],
  session_id: ["sessionId", "conversation_id"],
  cwd: ["directory"],
  agent_type: ["agent_name"],
  tool_name: ["toolName"],
  tool_input: ["toolInput"],
  tool_use_id: ["tool_call_id"],
  tool_response: ["tool_result", "tool_output", "toolOutput", "toolResponse"],
  stop_reason: ["stopReason"],
  end_turn_reason: ["endTurnReason"],
  user_requested: ["userRequested"],
  last_assistant_message: ["prompt_response"],
  output: ["last_assistant_message", "response"],
};

/** A field under any of its names. One that is empty, or that `accepts` turns down, is absent and the event survives. */
export function field(payload: Payload, name: string, accepts: (value: unknown) => boolean = () => true): unknown {
  return [name, ...ALIASES[name] ?? []].map((key) => payload[key]).find((value) =>
    (value ?? "") !== "" && accepts(value)
  );
}

export function textField(payload: Payload, name: string): string | undefined {
  return field(payload, name, (value) => typeof value === "string") as string | undefined;
}
