import assert from "node:assert/strict";
import { dirname, relative } from "pathe";
import { analyseCommand } from "../../lib/shell/analyse.ts";
import { ask } from "../harness/gate.ts";
import { commandMaker } from "./grammar.ts";
import { contextOf, corpusRepo, covers } from "./harness.ts";

const COUNT = Number(Deno.env.get("GATEPOST_DIFFERENTIAL_COUNT") ?? 200);
const SEEDS = (Deno.env.get("GATEPOST_DIFFERENTIAL_SEED") ?? "1").split(",").map(Number);

/** Every entry below `directory` but those in `skipped`. */
function snapshot(directory, skipped, entries = new Map()) {
  for (const { name, isDirectory, isSymlink } of Deno.readDirSync(directory)) {
    const path = `${directory}/${name}`;
    // A directory copied into itself through a symlink grows until its paths are too long to use.
    if (skipped.includes(path) || path.length > 400) continue;
    if (isSymlink) entries.set(path, { link: Deno.readLinkSync(path) });
    else if (isDirectory) snapshot(path, skipped, entries.set(path, { isDirectory }));
    else entries.set(path, { bytes: Deno.readFileSync(path), mode: Deno.statSync(path).mode });
  }
  return entries;
}

function same(a, b) {
  return a?.link === b?.link && a?.mode === b?.mode && a?.bytes?.join() === b?.bytes?.join();
}

function putBack(clean, now) {
  for (const [path, { isDirectory }] of now) if (isDirectory) Deno.chmodSync(path, 0o755);
  for (const [path, entry] of [...now].reverse()) {
    if (!(entry.isDirectory && clean.get(path)?.isDirectory)) Deno.removeSync(path, { recursive: true });
  }
  for (const [path, { link, bytes, mode }] of clean) {
    if (link) Deno.symlinkSync(link, path);
    else if (bytes) Deno.writeFileSync(path, bytes, { mode });
    else Deno.mkdirSync(path, { recursive: true });
  }
}

async function compare(seed) {
  using repo = await corpusRepo();
  // Symlinks made from symlinks can climb a level each, so the project lies deep inside its scratch folder.
  const deep = `${repo.base}/${"up/".repeat(10)}project`;
  Deno.mkdirSync(dirname(deep), { recursive: true });
  Deno.renameSync(repo.root, deep);
  repo.root = deep;
  repo.write({ "gatepost.yaml": "workflow: plan\n" });
  const index = Deno.readFileSync(repo.path(".git/index"));
  const look = () => snapshot(repo.base, [repo.path(".git"), repo.env.GATEPOST_STATE_DIR]);
  const clean = look();
  const next = commandMaker(seed);
  const misses = [];
  const counts = { commands: COUNT, changing: 0, settled: 0, changingSettled: 0, changingCode: 0 };
  for (let i = 0; i < COUNT; i++) {
    const command = next();
    const { effects } = await analyseCommand(command, contextOf(repo));
    await new Deno.Command("timeout", {
      args: ["-s", "KILL", "10", "bash", "-c", `ulimit -f 64\n${command}`, "bash"],
      cwd: repo.root,
      env: { ...repo.env, GIT_CEILING_DIRECTORIES: repo.base, LC_ALL: "C.UTF-8" },
      clearEnv: true,
      stdin: "null",
    }).output();
    const now = look();
    const changed = [...new Set([...clean.keys(), ...now.keys()])].filter((path) =>
      !same(clean.get(path), now.get(path))
    );
    putBack(clean, now);
    // What `patch` leaves beside a file when it fails is not reported apart from that file.
    const missed = changed.filter((path) => !covers(effects, path.replace(/\.(?:rej|orig)$/, ""), repo.machine.disk));
    if (missed.length > 0) {
      misses.push(`${JSON.stringify(command)} changed ${missed.map((path) => relative(repo.root, path))}`);
    }
    const settled = effects.every(({ kind }) => kind !== "unknown");
    counts.settled += settled;
    counts.changing += changed.length > 0;
    counts.changingSettled += settled && changed.length > 0;
    Deno.writeFileSync(repo.path(".git/index"), index);
    // A test that is copied there is still a test.
    if (!changed.some((path) => /^src\/(?!.*test)/.test(relative(repo.root, path)))) continue;
    counts.changingCode++;
    if (!await ask(repo, command)) misses.push(`${JSON.stringify(command)} changed code with no plan`);
  }
  console.log(JSON.stringify({ seed, ...counts, missed: misses.length }));
  assert.ok(misses.length === 0, misses.join("\n"));
  assert.ok(
    counts.changingSettled > COUNT / 4 && counts.changingCode > COUNT / 10,
    "too few commands put the analysis to the test",
  );
}

for (const seed of SEEDS) {
  Deno.test({
    name: `every file that Bash really changes is accounted for, and code needs a plan (seed ${seed})`,
    // The grammar uses GNU's options.
    ignore: Deno.build.os !== "linux",
  }, () => compare(seed));
}
