export const MODES = ["ralph", "autopilot", "ultrapilot", "team", "ultrawork", "pipeline", "ultraqa"] as const;
export type Mode = typeof MODES[number];

/** The one way in which a word from outside becomes a `Mode`. */
export function validateMode(mode: string): mode is Mode {
  return (MODES as readonly string[]).includes(mode);
}

export const AUTOPILOT_PHASES = ["expansion", "planning", "execution", "qa", "validation"] as const;
export type AutopilotPhase = typeof AUTOPILOT_PHASES[number];

export const TEAM_PHASES = [
  "team-plan",
  "team-prd",
  "team-exec",
  "team-verify",
  "team-fix",
  "complete",
  "failed",
  "cancelled",
] as const;
export type TeamPhase = typeof TEAM_PHASES[number];
