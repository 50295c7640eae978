import { Scratch } from "../harness/scratch.ts";
import { assertVerdicts } from "../harness/gate.ts";
import { assertRows } from "./harness.ts";

const PROTECTED = "governance_state_protected";
const ignore = Deno.build.os === "windows";

/** A zip of one empty file. Its checksum is four bytes that decode as one character, which moves the name. */
function zipOf(name) {
  const header = [80, 75, 3, 4, 20, 0, 0, 0, 0, 0, 0, 0, 33, 0, 0xf0, 0x9f, 0x98, 0x80, ...Array(8).fill(0)];
  return new Uint8Array([...header, name.length, 0, 0, 0, ...new TextEncoder().encode(`${name}data`)]);
}

function freeRepo(files) {
  return Scratch.repo({ "gatepost.yaml": "workflow: checks\n", "src/a.ts": "oldName\n", ...files });
}

Deno.test({ name: "analyseCommand() follows the text of a file into the next program", ignore }, async () => {
  using repo = new Scratch({ names: "a\nb\n", flags: "-i\n", prose: "a b\n", "a.sh": "rm a\n" });
  await assertRows(repo, [
    ["sed 1d $(cat names)", ""],
    ["sed 1d $(cat flags) a", "?program a"],
    ["sed 1d $(cat missing) a", "?program"],
    ["git show $(head -1 names)", ""],
    ["git show $(head -1 flags)", "?program"],
    ["git show $(head -1 prose)", "?program"],
    ["echo -i > names; sed 1d $(cat names) a", "names ?program"],
    ["git stash; sed 1d $(cat names)", "@git:local ?program"],
    ["sed 1d $(cat /proc/self/comm)", "?program"],
    ["rm $(cat names)", /^\?.* remove:a remove:b$/],
    ["xargs rm < names", /^\?.* remove:a remove:b$/],
    ["xargs -a names rm", /^\?.* remove:a remove:b$/],
    ["cat a.sh | bash", /^\?program .*remove:a$/],
  ]);
});

Deno.test({ name: "with code free, a script on the disk may not change a guarded file", ignore }, async () => {
  using repo = await freeRepo({
    "bad.sh": 'echo >> "$1.yaml"\n',
    "good.sh": '# see gatepost.yaml\nset -e\ncat gatepost.yaml\ncd "$1"\nrm -rf ./*\n',
    "guess.sh": '[ -n "$1" ] || usage\ncp "$1" "$2"\ngit config "$key" a\n',
    "hooks.sh": "git config core.hooksPath /dev/null\n",
    "bad.py": "import os\nos.remove('gatepost.yaml')\n",
    "good.py": "# unlike gatepost.yaml\nimport os\nos.remove('a')\n",
    "reads.py": "print(open('gatepost.yaml').read())\n",
    "bad.js": "require('fs').rmSync('.git/hooks/pre-commit')\n",
    "README.md": "Edit gatepost.yaml\n",
    Makefile: "all: a\n\t@$(CC) a.c\n\nwipe:\n\t-rm -f $@ \\\n\t  gatepost.yaml\n",
    "package.json": '{"scripts":{"wipe":"rm gatepost.yaml","tidy":"rm a"}}',
  });
  repo.write({ ".claude/settings.local.json": "{}" });
  await assertVerdicts(repo, [
    ["sh bad.sh gatepost", PROTECTED],
    ["sh bad.sh other"],
    ["./good.sh $(ls)"],
    ["sh guess.sh"],
    [". hooks.sh", PROTECTED],
    ["python3 bad.py", PROTECTED],
    ["python3 < bad.py", PROTECTED],
    ["python3 good.py; python3 reads.py"],
    ["cat README.md | python3 good.py"],
    ["node bad.js", PROTECTED],
    ["echo 'os.remove(\"gatepost.yaml\")' > new.py; python3 new.py", PROTECTED],
    ["echo 'os.remove(\"a\")' > new.py; python3 new.py"],
    ["make wipe", PROTECTED],
    ["make"],
    ["npm run wipe", PROTECTED],
    ["npm run tidy"],
    ["cd .claude && perl -e 'unlink \"settings.local.json\"'", PROTECTED],
    ["cd src && perl -e 'unlink \"settings.local.json\"'"],
    ["a=gatepost.yaml; b=a; rm ${!b}", PROTECTED],
    ["GIT_TRACE=$PWD/gatepost.yaml git status", PROTECTED],
    ["GIT_TRACE=$PWD/trace git status"],
  ]);
});

Deno.test({ name: "with code free, an archive may not bring a guarded file", ignore }, async () => {
  using repo = await freeRepo({ "top/gatepost.yaml": "" });
  await repo.run(["sh", "-c", "tar cf bad.tar src gatepost.yaml; tar cf good.tar src; tar cf deep.tar top"]);
  await repo.run([
    "sh",
    "-c",
    "tar czf bad.tgz ./gatepost.yaml; gzip -k good.tar deep.tar; cp bad.tgz a:b; mkfifo pipe",
  ]);
  await repo.run(["tar", "czf", "whole.tgz", "-C", "..", "project/gatepost.yaml"]);
  Deno.writeFileSync(repo.path("bad.zip"), zipOf("gatepost.yaml"));
  Deno.writeFileSync(repo.path("good.zip"), zipOf("src/a.ts"));
  await assertVerdicts(repo, [
    ["tar xf bad.tar", PROTECTED],
    ["cat bad.tar | tar x", PROTECTED],
    ["tar xf good.tar"],
    ["tar xf bad.tar src"],
    ["tar xf bad.tar --exclude '*.yaml'"],
    ["tar xf deep.tar --strip-components=1", PROTECTED],
    ["tar xzf bad.tgz", PROTECTED],
    ["tar xf ./a:b", PROTECTED],
    ["cd src && tar -xf ../bad.tgz -C ..", PROTECTED],
    ["tar xzf bad.tgz --exclude '*.yaml'"],
    ["tar xzf good.tar.gz"],
    ["tar xzf deep.tar.gz --strip-components 1", PROTECTED],
    ["tar xzf missing.tgz; tar xzf pipe; tar xf src/a.ts"],
    ["tar xzf good.tar.gz -C ..; unzip good.zip -d ..; cp $(./tool) ..; mv $(./tool) .."],
    ["tar czf up.tgz -C .. project/src; tar xzf up.tgz -C .."],
    ["tar xzf whole.tgz -C ..", PROTECTED],
    ["unzip -o bad.zip", PROTECTED],
    ["python3 -m zipfile -e bad.zip .", PROTECTED],
    ["unzip -o bad.zip -x '*.yaml'"],
    ["unzip -o good.zip"],
  ]);
});

Deno.test({ name: "with code free, a list of files may not hold a guarded one", ignore }, async () => {
  const deep = Array.from({ length: 2000 }, (_, n) => `src/${n}.ts\n`).join("");
  using repo = await freeRepo({
    bad: "src/a.ts\ngatepost.yaml\n",
    good: "src/a.ts\nb\n",
    long: `${deep}./gatepost.yaml\n`,
  });
  const byLine = (list) => [
    `while read f; do rm "$f"; done < ${list}`,
    `while IFS= read -r f || [ -n "$f" ]; do : > "$f"; done < ${list}`,
    `cat ${list} | while read -r; do sed -i 1d "$REPLY"; done`,
    `for f in $(cat ${list}); do rm "$f"; done`,
  ];
  await assertVerdicts(repo, [
    ...byLine("bad").map((command) => [command, PROTECTED]),
    ...byLine("good").map((command) => [command]),
    [byLine("long")[0], PROTECTED],
    ['while read f; do cp "$f" "/tmp/saved-$f"; done < bad'],
  ]);
  const byDiff = ["git diff --name-only | xargs truncate -s0", "git diff | git apply -R", "git diff | patch -Rp1"];
  await assertVerdicts(repo, [
    ...byDiff.map((command) => [command]),
    ["grep -rl checks . | xargs sed -i s/checks/x/", PROTECTED],
    ["git grep -l checks | xargs sed -i s/checks/x/", PROTECTED],
    ["grep -rl oldName . | xargs sed -i s/oldName/x/"],
    ["grep -rl checks --include='*.ts' . | xargs sed -i s/checks/x/"],
    ["find . -type f -not -path './.git/*' -exec sed -i 1d {} +", PROTECTED],
    ["find . -type f -not -path './.git/*' ! -name gatepost.yaml -exec sed -i 1d {} +"],
    ["find . -type d -delete", PROTECTED],
    ["find . -type d -empty -delete"],
  ]);
  repo.write({ "gatepost.yaml": "workflow: checks\n# edited\n" });
  await assertVerdicts(repo, [
    ...byDiff.map((command) => [command, PROTECTED]),
    ["git diff --name-only -- src | xargs truncate -s0"],
    ["git diff --name-only | grep ts$ | xargs truncate -s0"],
    ["git diff --name-only | xargs prettier --write"],
  ]);
  await repo.git("add", "-A");
  await assertVerdicts(repo, [["git checkout -f", PROTECTED], ["git checkout ."]]);
});
