import { CLAUDE } from "./claude.ts";
import { CODEX } from "./codex.ts";
import { GEMINI } from "./gemini.ts";
import { KIMI } from "./kimi.ts";

export const HOSTS = [CLAUDE, CODEX, KIMI, GEMINI];
