import type { Call } from "../../core/effect.ts";

/** Commands that wait, or ask how a job or a service is getting on. Repeating one is no sign of being stuck. */
const POLLS = [
  "sleep",
  "Start-Sleep",
  "wait",
  "until",
  "jobs",
  "ps",
  "pgrep",
  "kill -0",
  "Get-Job",
  "Get-Process",
  "gh run",
  "gh pr checks",
  "docker ps",
  "docker logs",
  "docker compose ps",
  "docker compose logs",
  "kubectl get",
  "kubectl logs",
  "kubectl wait",
  "kubectl rollout status",
  "systemctl status",
];

/** Once an agent has a job in the background, these and every read may be looking at it. */
const PROBES = ["curl", "wget", "nc"];

function runsOneOf({ commands }: Call, prefixes: readonly string[]): boolean {
  return commands.some((command) => {
    const start = `${command.trim().split(/\s+/, 3).join(" ")} `;
    return prefixes.some((prefix) => start.startsWith(`${prefix} `));
  });
}

export function isPolling(call: Call, hasBackgroundJob: boolean): boolean {
  return runsOneOf(call, POLLS) || (hasBackgroundJob && (call.effects.length === 0 || runsOneOf(call, PROBES)));
}

/** Whether a command leaves a job behind with `&`, of which no host says anything. */
export function detaches(command: unknown): boolean {
  return typeof command === "string" && /(?<![&>|])&(?![&>])/.test(command.replace(/'[^']*'|"[^"]*"/g, ""));
}
