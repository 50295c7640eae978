import type { Action, Table } from "../row.ts";

/** A read when its words, joined by spaces, match. */
export function readsIf(pattern: RegExp): Action {
  return (run) => pattern.test(run.args.join(" ")) || run.unknown();
}

/** Programs that tell about the machine or a file, and in other forms change them. */
export const INSPECTORS: Table = {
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
