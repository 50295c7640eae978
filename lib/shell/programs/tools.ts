import type { Row, Table } from "../row.ts";
import type { Run } from "../run.ts";
import { COMPILED } from "./compiled.ts";
import { readsIf } from "./inspectors.ts";
import { NODE } from "./node.ts";
import { PYTHON } from "./python.ts";
import { REMOTE } from "./remote.ts";
import { SCRIPTING } from "./scripting.ts";
import { TASK_RUNNERS } from "./tasks.ts";

/** A program of which we know only that it answers `--version` and `--help` without doing anything else. */
const ANSWERS: Row = { asks: "-V", does: "unknown" };

/** A program whose subcommands, however deep, answer `--help` too. */
function helps(verbs: Table = {}): Row {
  const does = (run: Run): unknown =>
    /^(?:[a-z][a-z-]*\n){1,3}(?:--help|-h)$/.test(run.args.join("\n")) || run.unknown();
  return { asks: "-v -V", verbs, does };
}

/** Everything that is neither a base utility nor Git. */
export const TOOLS: Table = {
  ...REMOTE,
  ...NODE,
  ...PYTHON,
  ...COMPILED,
  ...SCRIPTING,
  ...TASK_RUNNERS,
  "gcc g++ cc c++ clang clang++ ld cmake ninja meson protoc hyperfine delta psql mysql redis-cli mongosh ssh ffmpeg pandoc screen code ctags vite webpack esbuild rollup ansible lua elixir scala sbt ghc cabal nix virtualenv sphinx-build jupyter":
    ANSWERS,
  "buf wrangler vercel az lefthook mkdocs gemini kimi qwen pi aider amp droid opencode copilot cursor-agent": helps(),
  gcloud: helps({ config: helps({ "list get get-value": "query" }), auth: helps({ list: "query" }) }),
  claude: helps({ plugin: helps({ list: "query" }) }),
  codex: helps({ "sandbox debug": "unknown", "features mcp": helps({ list: "query" }) }),
  gpg: {
    asks: "-V",
    does: readsIf(
      /^(?:-[kK]|--list-(?:secret-)?keys|--fingerprint)(?: --keyid-format[= ]\w+| --with-colons| \w[\w@.-]*)*$/,
    ),
  },
  "pkg-config": "query",
  openssl: {
    style: "words",
    outputs: "-out -keyout -writerand",
    runs: "-engine -provider",
    verbs: { "version rand dgst sha1 sha256 md5 base64 s_client": "read", x509: { when: { "-CA": "unknown" } } },
  },
};
