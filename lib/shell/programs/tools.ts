import type { Row, Table } from "../row.ts";
import { COMPILED } from "./compiled.ts";
import { NODE } from "./node.ts";
import { PYTHON } from "./python.ts";
import { REMOTE } from "./remote.ts";
import { SCRIPTING } from "./scripting.ts";
import { TASK_RUNNERS } from "./tasks.ts";

/** A program of which we know only that it answers `--version` and `--help` without doing anything else. */
const ANSWERS: Row = { asks: "-V", does: "unknown" };

/** Everything that is neither a base utility nor Git. */
export const TOOLS: Table = {
  ...REMOTE,
  ...NODE,
  ...PYTHON,
  ...COMPILED,
  ...SCRIPTING,
  ...TASK_RUNNERS,
  "gcc g++ cc c++ clang clang++ ld cmake ninja meson protoc buf psql mysql redis-cli mongosh ssh gpg ffmpeg pandoc screen code ctags vite webpack esbuild rollup wrangler vercel gcloud az ansible lua elixir scala sbt ghc cabal nix ldd lefthook virtualenv sphinx-build mkdocs jupyter":
    ANSWERS,
  "pkg-config": "query",
  openssl: {
    style: "words",
    outputs: "-out -keyout -writerand",
    runs: "-engine -provider",
    verbs: { "version rand dgst sha1 sha256 md5 base64 s_client": "read", x509: { when: { "-CA": "unknown" } } },
  },
};
