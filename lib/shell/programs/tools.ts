import { unknownProgram } from "../launch.ts";
import type { Action, Row, Table } from "../row.ts";
import { ARCHIVERS } from "./archives.ts";
import { COMPILED } from "./compiled.ts";
import { NODE } from "./node.ts";
import { PYTHON } from "./python.ts";
import { REMOTE } from "./remote.ts";
import { SCRIPTING } from "./scripting.ts";
import { BASE } from "./system.ts";
import { TASK_RUNNERS } from "./tasks.ts";
import { WRAPPERS } from "./wrappers.ts";

/** A read when its words, joined by spaces, match. */
function readsIf(pattern: RegExp): Action {
  return (run) => pattern.test(run.args.join(" ")) || run.unknown();
}

/** Programs that tell about the machine or a file, and in other forms change them. */
const INSPECTORS: Table = {
  "envsubst locate infocmp pg_isready system_profiler b3sum xxhsum crc32 hexyl gron wdiff icdiff difft lsdiff pcregrep zstdgrep lz4cat":
    "read",
  "gls gcat ghead gtail gtac gcut gtr gwc gdu gstat greadlink grealpath": "read",
  "ssh-add": readsIf(/^-[lL]$/),
  "ssh-keygen": readsIf(/^-l(?: -)?f [^-\s\uFDD0][^\s\uFDD0]*$/),
  ldconfig: readsIf(/^-p$/),
  "xcode-select": readsIf(/^(?:-p|--print-path)$/),
  xcodebuild: readsIf(/^-(?:version|showsdks)$/),
  "launchctl diskutil": { verbs: { "list info print": "query" } },
  fuser: { when: { "-k --kill": "build" } },
  history: { when: { "-w -a": "unknown" } },
  sysctl: { when: { "-w -p -f --write --load --system": "unknown" }, does: readsIf(/^[^=]*$/) },
  systemctl: {
    verbs: { "status show cat is-active is-enabled is-failed list-units list-unit-files list-timers": "query" },
  },
  journalctl: {
    style: "gnu",
    values: "-u -n -o -p -t -g -S -U",
    outputs: "--cursor-file",
    when: { "--rotate --flush --vacuum-size --vacuum-time --vacuum-files --setup-keys --update-catalog": "unknown" },
  },
  dmesg: readsIf(/^(?:-[THkx]+)?$/),
  "mount ifconfig": readsIf(/^(?:-[al]|(?:en|eth|lo)\d*)?$/),
  ip: readsIf(/^(?:-[a-z46]+ )?(?:a|addr|address|r|route|link)(?: (?:show|list|get)\b.*)?$/),
  "timedatectl hostnamectl localectl": readsIf(/^(?:status|show)?$/),
  "nvidia-smi": readsIf(/^(?:(?:-[Lq]|--(?:query-[a-z-]+|format)=[\w.,]+)(?: |$))*$/),
  rpm: readsIf(/^-q[afilpcR]*(?: [\w/][\w./+-]*)*$/),
  crontab: readsIf(/^-l$/),
  "nc ncat": readsIf(/^(?=(?:.* )?-[vn]*z)(?:-[zvn]+ |-w ?\d+ )+[\w.]+ [\d-]+$/),
  tmux: readsIf(/^(?:-V|(?:ls|list-(?:sessions|windows|panes)|has-session|capture-pane)(?: [^;#]*)?)$/),
  xattr: { when: { "-w -d -c": "unknown" } },
  plutil: readsIf(/^-(?:p|lint) [^-]/),
  defaults: { verbs: { "read read-type domains find": "read" } },
  "identify ffprobe pdfinfo": { style: "words", outputs: "-o -write", when: { "-report": "unknown" } },
  pdftotext: readsIf(/ -$/),
  brew: {
    when: { "--prefix --cellar --repository": "query" },
    verbs: { "list ls info search outdated deps config leaves": "query" },
  },
  "apt apt-cache": { runs: "-o -c", verbs: { "list show search policy depends rdepends madison": "query" } },
  "dpkg dpkg-query": {
    when: { "-l -L -s -S -W --list --listfiles --status --search --print-architecture": "query" },
    does: "unknown",
  },
};

/** A program of which we know only that it answers `--version` and `--help` without doing anything else. */
const ANSWERS: Row = { asks: "-V", does: "unknown" };

/** Every program that we know, but for the plain readers. */
export const TOOLS: Table = {
  ...BASE,
  ...WRAPPERS,
  ...ARCHIVERS,
  ...INSPECTORS,
  ...REMOTE,
  ...NODE,
  ...PYTHON,
  ...COMPILED,
  ...SCRIPTING,
  ...TASK_RUNNERS,
  "gcc g++ cc c++ clang clang++ ld cmake ninja meson protoc hyperfine delta psql mysql redis-cli mongosh ssh ffmpeg pandoc screen code ctags vite webpack esbuild rollup ansible lua elixir scala sbt ghc cabal nix virtualenv sphinx-build jupyter":
    ANSWERS,
  gcloud: { verbs: { "config auth": { verbs: { "list get get-value": "query" } } }, does: unknownProgram },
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
