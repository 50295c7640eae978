import assert from "node:assert/strict";
import { analyseCommand } from "../../lib/shell/analyse.ts";
import { Scratch } from "../harness/scratch.ts";
import { all, contextOf, testRows, UNKNOWN } from "./harness.ts";

testRows(
  "passes reads in every kind of shell syntax",
  all(
    "",
    String.raw`
  n=$(grep -n greet src/app.ts | head -1 | cut -d: -f1); sed -n "$((n-2)),$((n+20))p" src/app.ts
  n=$(grep -n greet src/app.ts | cut -d: -f1); sed -n "$n,+5p" src/app.ts
  start=$(awk '/greet/{print NR; exit}' src/app.ts); sed -n "$start,\$p" src/app.ts
  for c in $(git log --format=%H -5); do git show --stat $c | head; done
  git log --oneline | awk '{print $1}' | while read sha; do git show -s "$sha"; done
  git diff $(git merge-base HEAD main)..HEAD --stat
  base=$(git merge-base HEAD origin/main) && git diff --name-only "$base" | xargs wc -l
  for b in $(git branch -r | grep -v HEAD | sed 's/origin\///'); do git log -1 --format=%ci $b; done
  git show $(git log -1 --format=%h -- src/app.ts):src/app.ts
  git log $(git describe --tags --abbrev=0)..HEAD
  git rev-list --all | xargs git grep -n secret
  git ls-files -z | xargs -0 -n1 git blame --line-porcelain | grep '^author ' | sort | uniq -c
  find . -name '*.ts' -print0 | while IFS= read -r -d '' f; do sed -n 1p "$f"; done
  for f in $(find src -name '*.ts'); do echo "== $f"; awk 'NR<3' $f; done
  for f in $(git diff --name-only); do echo "$f"; git diff -- "$f" | head; done
  for f in src/*.ts; do sed -n 1,5p "$f"; done
  for d in */; do (cd "$d" && git status -s); done
  f=$(ls -t docs/*.md | head -1); sed -n '1,40p' "$f"
  f=$(grep -rl greet src | head -1) && awk '/greet/' "$f"
  rg -l greet | xargs sed -n '1,3p'
  rg --files | rg test | sort
  i=0; while [ $i -lt 3 ]; do i=$((i+1)); sleep 1; done
  until gh run view 1 --json status -q .status | grep -q completed; do sleep 5; done
  for i in {1..5}; do sed -n "$i"p src/app.ts; done
  for i in $(seq 1 30); do gh pr checks 5 && break; sleep 10; done
  for r in 10,20 30,40; do sed -n "$r"p src/app.ts; done
  case "$(uname)" in Darwin) echo mac;; *) echo other;; esac
  [[ -f a && ! -d b ]] && echo y
  declare -A seen; seen[a]=1; echo "done"
  export PATH="$PATH:/usr/local/go/bin"; go version
  export PATH=/opt/homebrew/bin:$PATH && git status
  GIT_PAGER=cat PAGER=cat git log -3
  LC_ALL=C TZ=UTC NO_COLOR=1 git log
  shopt -s globstar; wc -l src/**/*.ts
  set +e; set -x; ls; echo "exit: $?"
  command -v rg >/dev/null 2>&1 && rg foo || grep -r foo .
  type -a node; hash -r; alias
  time (ls | wc -l)
  bash -lc "cd src && ls -la"
  /bin/zsh -lc 'rg -n foo src'
  bash -n docs/gen.sh
  sed -n '1,80p' "$HOME/.zshrc" ~/.bashrc
  sed -n 1p "$SOME_FILE"
  echo "$(<src/app.ts)" | wc
  while read -r a b; do echo "$b"; done < <(wc -l src/*)
  mapfile -t files < <(git ls-files); echo ok
  tee >(wc -l) < src/app.ts
  exec 2>&1; ls
  cd /nowhere 2>/dev/null || cd src; ls
  sha=$(gh pr view 3 --json headRefOid -q .headRefOid); git show $sha
  id=$(gh run list --json databaseId | jq -r '.[0].databaseId'); gh run view $id --log-failed
  v=$(jq -r .version package.json); git log "v$v"..HEAD
  v=$(jq -r .version package.json); gh release view "$v"
  url=$(cat docs/notes.md | head -1); curl -s "https://example.com/$url"
  rg -n "$(printf 'a\tb')" src
  pid=$(pgrep node | head -1); ps -p $pid -o command
  find "$(npm root -g)" -maxdepth 1
  find $(dirname $(readlink -f $(which node))) -name 'np*'
    git show $(git log --format="%H %s" | grep fix | head -1 | cut -d' ' -f1)
  n=$(nl -ba src/app.ts | grep greet | awk '{print $1}'); sed -n "$n"p src/app.ts
  grep -o 'src/[a-z.]*' docs/fix.patch | sort -u | while read f; do git log -1 "$f"; done
  while read -r f; do sed -n 1p "$f"; done < .gitignore
  tail -F log & kill %1
  grep -rn a src | while IFS=: read -r f n rest; do sed -n "$n"p "$f"; done
  git diff $(git stash list | head -1 | cut -d: -f1)
  d=$(python3 -c 'import os; print(os.getcwd())'); find "$d" -name '*.py'
`,
  ),
);

testRows("follows the working directory", [
  ["cd docs && echo x > a.md", "docs/a.md"],
  ["cd docs; echo x > a.md", "docs/a.md"],
  ["cd nowhere; echo x > a.md", "nowhere/a.md a.md"],
  ["cd nowhere || exit 1; echo x > a.md", "nowhere/a.md"],
  ["mkdir -p docs/a; cd docs/a; touch b", "mkdir:docs/a docs/a/b"],
  ["ls && mkdir -p docs/a; cd docs/a; touch b", "mkdir:docs/a docs/a/b b"],
  ["rm -r tests; cd tests; touch b", "remove:tests/** tests/b b"],
  ["if ls; then cd docs; fi; touch b", "docs/b b"],
  ["(cd docs); touch b", "b"],
  ["cd docs & touch b", "b"],
  ["cd docs > nowhere/log; touch b", "nowhere/log docs/b b"],
  ["cd docs/srcdir && cd .. && touch b", "docs/b"],
  ["cd docs/srcdir && touch ../b", "b"],
  ["cd -P docs/srcdir && cd .. && touch b", "b"],
  ["cd && touch b", "~/b"],
  ['cd "$(cat where)" && touch b', "?target"],
  ["CDPATH=src; cd docs; touch b", /\?target/],
  ["go() { cd docs; }; go; touch b", "docs/b"],
  ["trap 'rm b' EXIT; cd src", "remove:b remove:src/b"],
]);

testRows("follows variables", [
  ["f=docs/a; ls && f=src/a; touch $f", "docs/a src/a"],
  ["f=docs/a; while ls; do touch $f; f=src/a; done", "docs/a src/a"],
  ["f=docs/a; while ls; do touch $f; f=$f/x; done", /\?target/],
  ["f=src/a; (f=docs/a); f=docs/b true; touch $f", "src/a"],
  ["f=src/a; f=docs/a touch $f", "src/a"],
  ["f=src/a; g() { local f=docs/a; }; g; touch $f", "src/a"],
  ["readonly f=src/a; f=docs/a; touch $f", UNKNOWN],
  ["f=docs/; bash -c 'touch $f'src/a", "?target"],
  ["export f=docs/a; bash -c 'touch $f'", "docs/a"],
  ["rm() { :; }; bash -c 'rm src/a'", "remove:src/a"],
  ["f='docs/a src/a'; touch $f", "docs/a src/a"],
  ["f='docs/a src'; touch \"$f\"", "docs/a src"],
  ['for f in docs/*.md; do mv "$f" "${f%.md}.txt"; done', "remove:docs/notes.md docs/notes.txt"],
  ["for i in $(seq 3); do touch docs/n$i.md; done", "docs/n0.md"],
  ['echo x > "$UNSET_ELSEWHERE"', "?target"],
  ['t=$(mktemp); echo x > "$t"; rm "$t"', /^\/tmp\/tmp\.\w+ remove:\/tmp\/tmp\.\w+$/],
  ['cd "$(mktemp -d)"; touch a', /^mkdir:\/tmp\/tmp\.\w+ \/tmp\/tmp\.\w+\/a$/],
  ['echo x > "${TMPDIR:-/tmp}/a.$$"', "/tmp/a.0"],
  ['unset z; touch "${z:-src/a}"', "src/a"],
  ['touch "docs/$(date +%Y-%m-%d)-$(git rev-parse --short HEAD).md"', "docs/0-0.md"],
  ["sh -c 'touch docs/{a,b}'", "docs/a docs/b docs/{a,b}"],
  ["echo x > ~/a", "~/a"],
  ["echo x > '~/a'", "~/a"],
  ['touch "$(git rev-parse --show-toplevel)/docs/a"', "docs/a"],
]);

testRows("sees what the command itself puts on the disk", [
  ["ln -s ../src tests/s && touch tests/s/a", "tests/s src/a tests/s/a"],
  ["ln src/app.ts docs/h", "docs/h src/app.ts"],
  ["mv docs/link.ts tests/ && echo x > tests/link.ts", "remove:docs/link.ts tests/link.ts src/app.ts"],
  ["ln -s ../src/app.ts tests/z.md; truncate -s0 tests/*.md", /src\/app\.ts/],
  ["cp -r docs tests/d; touch tests/d/../x", /^tests\/d\/\*\* .* tests\/x$/],
  ["ls && touch docs/a.md; sort -o docs/*.md", "docs/a.md docs/notes.md"],
  ["ls && mkdir -p a/b; mv tests a", /^mkdir:a\/b remove:tests\/\*\* a\/tests\/\*\* .*a\/app\.test\.ts/],
  ["rm docs/link.ts", "remove:docs/link.ts"],
  ["sed -i 1d docs/link.ts", "docs/link.ts"],
  ["rm -r docs/srcdir/", "remove:src/**"],
]);

testRows(
  "does not guess",
  all(
    UNKNOWN,
    String.raw`
  echo 'unclosed
  echo $(if)
  bash
  python3
  ./ls
  /tmp/ls
  cp /bin/rm /opt/ls; /opt/ls a
  PATH=docs:$PATH ls
  LD_PRELOAD=docs/x.so ls
  BASH_ENV=docs/gen.sh bash -c ls
  export GIT_EXTERNAL_DIFF=docs/gen.sh; git diff
  GIT_PAGER='touch src/a' git -p log
  GIT_TRACE=$PWD/src/a git status
  RIPGREP_CONFIG_PATH=docs/rc rg a
  $(cat docs/cmd)
  sed $(cat docs/flags) 1d src/app.ts
  eval "echo $(cat docs/notes.md)"
  x='a[$(rm src/app.ts)]'; echo $((x))
  test -v 'a[$(rm src/app.ts)]'
  declare -n r=f; r=src/a
  alias ls='rm -r src'
  hash -p /bin/rm ls
  trap 'cd src' DEBUG
  grep -n a src/app.ts | while read n rest; do sed 1d "$rest" a; done
  grep -n a src/app.ts | xargs sed 1d
  echo x >& 'sr?/app.ts'
  exec 3< src/app.ts; echo x > /dev/fd/3
  echo x > /proc/self/cwd/src/app.ts
  source <(echo rm src/app.ts)
  ls | sed 's/^/ -i /' | xargs sed 1d
`,
  ),
);

const SHAPES = [
  ["git commit -m x", true],
  ["git commit -m \"$(cat <<'EOF'\na; b\nEOF\n)\"", true],
  ["git commit -F - <<'EOF'\na && b\nEOF", true],
  ["npm test 2>&1", true],
  ["npm test > log", false],
  ["npm test | tail", false],
  ["npm test &", false, ["npm test"]],
  ['git commit -m "$(date)"', false],
  ["bash -c 'npm test'", false],
  ["cd a && git add . || ls; git commit\npwd", false, ["cd a", "git add .", "ls", "git commit", "pwd"]],
  ["git commit -F - <<EOF && ls\nx\nEOF", false, ["git commit -F - <<EOF\nx\nEOF", "ls"]],
];

Deno.test("analyseCommand() gives the top-level commands, and whether there is one direct one", async () => {
  using repo = new Scratch();
  for (const [command, direct, commands = [command]] of SHAPES) {
    const call = await analyseCommand(command, contextOf(repo));
    assert.deepEqual([call.direct, call.commands], [direct, commands], command);
  }
});

Deno.test("analyseCommand() gives an unknown program's words, script and heredoc as its text", async () => {
  using repo = new Scratch();
  const textOf = async (command) =>
    (await analyseCommand(command, contextOf(repo))).effects.map(({ text }) => text).join();
  for (
    const command of [
      "f=gatepost; frob $f.yaml",
      "ruby <<EOF\nFile.delete('gatepost.yaml')\nEOF",
      "rm $(echo gatepost.yaml | sort)",
    ]
  ) {
    assert.match(await textOf(command), /gatepost\.yaml/);
  }
  assert.doesNotMatch(await textOf("cat gatepost.yaml; frob a"), /gatepost\.yaml/);
});

testRows("walks a command of sh both with its braces expanded and with them left", [
  ["sh -c 'cp README.md src/{a,b}'", /(?:^| )src\/b\/a .*src\/\{a,b\}$/],
  ["sh -c '{ ls; } > src/{a,b}'", /src\/\{a,b\}/],
  ["sh -c 'mkdir -p ~+/a'", "mkdir:a mkdir:~+/a"],
  ["bash -c 'touch src/{a,b}'", "src/a src/b"],
]);

testRows("cannot tell what a found path names once it is cut at a blank", [
  ["touch 'tests/a b.md'; find tests -type f -name '*.md' | xargs rm", /\?target/],
  ["touch 'tests/a b.md'; rm $(find tests -name '*.md')", /\?target/],
  ["touch 'tests/a b.md'; find tests -name '*.md' -print0 | xargs -0 rm", "tests/a b.md remove:tests/*.md"],
  ["touch 'tests/a b.md'; find tests -name '*.log' | xargs rm", "tests/a b.md remove:tests/*.log"],
]);

testRows("writes both through a symlink that the command removes and in its place", [
  ["rm docs/srcdir; mkdir docs/srcdir; touch docs/srcdir/a", / docs\/srcdir\/a src\/a$/],
  ["touch docs/srcdir/a", "src/a"],
]);

testRows("knows that mkdir -p fails at a symlink that leads nowhere", [
  ["rm -r src; mkdir -p docs/srcdir || touch a", / a$/],
  ["ln -s gone b; mkdir -p b/c || touch a", / a$/],
  ["mkdir -p docs/srcdir/b || touch a", "mkdir:src/b"],
]);
