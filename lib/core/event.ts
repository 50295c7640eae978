export interface ToolUse {
  readonly name: string;
  /** Nothing when the host sent something other than an object. */
  readonly input: Readonly<Record<string, unknown>> | undefined;
  readonly id: string | undefined;
  /** The shell that would run a command of this call. */
  readonly dialect: "bash" | "powershell";
  /** Set when this call puts a plan to the person in the host's own dialog: the text that the dialog opens with. */
  readonly plan?: string;
}

export interface ToolResult {
  /**
   * `failed`: the host says so. `unfinished`: in the background, cancelled or timed out.
   * `finished` only means that the call ended: for a command it does not mean exit 0.
   */
  readonly status: "finished" | "failed" | "unfinished";
  /** Only an explicit integer field; never read out of text. */
  readonly exitCode: number | undefined;
  readonly output: string;
  /** As the host sent it, for MCP receipts. */
  readonly raw: unknown;
  /** The plan that was accepted in the host's dialog. Unless the person `edited` it, it should be the one shown. */
  readonly plan?: { readonly text: string; readonly edited: boolean };
}

export interface Agent {
  readonly id: string | undefined;
  readonly type: string | undefined;
}

export type RequiredField = "session_id" | "cwd" | "tool_name";

interface Common {
  readonly session: string;
  readonly cwd: string;
  readonly transcript: string | undefined;
  /** The subagent that this is about, where the host tells. */
  readonly agent: Agent | undefined;
  /** What the payload left out. `session` is then "default", `cwd` the process's directory, a tool's name "". */
  readonly absent: readonly RequiredField[];
}

export type Specific =
  | { readonly kind: "session-start"; readonly source: string | undefined }
  | { readonly kind: "session-end"; readonly reason: string | undefined }
  /** `notification`: the host wrapped a background result or a subagent's words as a prompt. */
  | { readonly kind: "prompt"; readonly prompt: string; readonly notification: boolean }
  | { readonly kind: "pre-tool"; readonly tool: ToolUse }
  | { readonly kind: "post-tool"; readonly tool: ToolUse; readonly result: ToolResult }
  | { readonly kind: "permission"; readonly tool: ToolUse }
  | {
    readonly kind: "stop";
    readonly reasons: readonly string[];
    readonly userRequested: boolean;

    readonly lastMessage: string | undefined;
    /** The agent has stopped to wait for background work. */
    readonly backgroundWork: boolean;
  }
  | { readonly kind: "subagent-start"; readonly prompt: string | undefined; readonly model: string | undefined }
  | {
    readonly kind: "subagent-stop";
    readonly output: string | undefined;
    readonly success: boolean | undefined;
    readonly agentTranscript: string | undefined;
  }
  | { readonly kind: "pre-compact"; readonly trigger: string | undefined }
  | { readonly kind: "setup"; readonly trigger: string | undefined }
  /** An event that Gatepost has no use for. */
  | { readonly kind: "other" };

/** One hook event, in no host's dialect. `name` is the host's own word for it, which some replies must echo. */
export type Event = Common & Specific & { readonly name: string };
export type EventKind = Event["kind"];
export type EventOf<Kind extends EventKind> = Extract<Event, { readonly kind: Kind }>;
