import { all, testRows, UNKNOWN } from "./harness.ts";

testRows(
  "passes the reading forms of base utilities",
  all(
    "",
    String.raw`
  sed -n '/^func /,/^}/{/w /p;}' src/app.ts
  sed -E 's#(a|b)/w#\1#g; s/[/]/x/; y/ab/cd/' src/app.ts
  sed -n -e '1,5{=;p}' -e '$p' src/app.ts
  sed ':a;N;$!ba;s/\n/ /g' src/app.ts
  sed '2i write this; w x' src/app.ts
  sed -n '0~3p;\%a%Ip;10q' src/app.ts
  sed 's/\x1b\[[0-9;]*m//g' log
  sed 's/^[[:space:]]*//;s/[]x[]//' log
  sed -n '/start/,/end/ { /x/! p }' log
  awk -F: '$3 > 100 && $4 >= 2 { print $1 }' a
  awk '{ if (length($0) > 80) print FILENAME ":" FNR }' a
  awk '{ s += $1 } END { print s / NR, (s > 5 ? "a|b" : "c > d") }' a
  awk 'BEGIN { while ((getline l < "a") > 0) n++; print n }'
  awk '/system/ || /a\/b/ { c[$1]++ } END { for (k in c) printf "%s %d\n", k, c[k] | "sort -rn" }' a
  awk -F'|' '{gsub(/[ "]/, "", $2); split($0, p, /[/]/); print $2}' a
  awk '/^func/{f=1} f{print; if (/^}/) exit}' a
  awk '{n=gsub(/{/,"{"); d+=n; print NR, d} d>3{exit}' a
  find . -type f -newer package.json -size +1k -not -path '*/.git/*' -printf '%T@ %p\n' | sort -n
  find . -path ./node_modules -prune -o -name '*.ts' -print
  find . -name '*.ts' -exec sh -c 'echo "$1"; head -1 "$1"' _ {} \;
  find . -name '*.ts' -exec sh -c 'echo {}; wc -l {}' \;
  find . -name '*.ts' | xargs -I{} sh -c 'echo "--- {}"; head -3 {}'
  find . -name -delete
  find src -type f -exec sed -n 1p {} + -o -exec awk 'END{print NR}' {} \;
  fd -e ts -x wc -l
  fd -H -t f test src
  rg -n --pre-glob '*.pdf' -e --pre src
  rg -uu -g '!dist' -tts -C3 'a|b' -r '$1'
  sort -t, -k2,2nr -S1G a | uniq -c -w 10 | column -t
  tree -L 2 -I 'node_modules|.git' -a
  du -sh * | sort -h; df -h; stat -c %s a; file -b a; date -u +%F
  diff -ru src tests; cmp a b; md5sum a; base64 -d < a; od -c a; strings a; xxd -s 16 -l 8 a
  tar -tzf a.tgz; tar tvf a.tar; tar -xOf a.tar x; unzip -l a.zip; unzip -p a.zip x; gzip -dc a.gz; zcat a.gz; jar tf a.jar
  tar cf - src | wc -c
  patch --dry-run -p1 < docs/fix.patch
  rsync -avn src/ docs/
  yq '.a.b' x.yaml; jq -r --arg a b '.[$a]' x.json; xmllint --noout a.xml
  ps aux | grep node; lsof -i :3000; env | sort; printenv HOME; uname -a; whoami; ss -ltnp; kill -0 12
  timeout 5 tail -f log; watch -n1 'ls | wc -l'; nice ls; /usr/bin/time -v ls; sudo cat /etc/hosts
  journalctl -u a -n 20; ip addr; mount; crontab -l; tmux capture-pane -p; pdftotext a.pdf -; brew --prefix a
  man git | col -b | less
  printf '1,3p\nq\n' | ed -s src/app.ts
  sqlite3 app.db '.tables' 'select * from t limit 3;'
  perl -ne 'print if /a/ .. /b/' a
  perl -lane 'print $F[0] unless $seen{$_}++' a
  perl -0777 -pe 's{a}{b}gs; tr/a-z/A-Z/' a
`,
  ),
);

testRows("finds the targets of base utilities", [
  ["sed -i '' 's/a/b/' docs/notes.md", "docs/notes.md"],
  ["sed -i .bak -e 1d docs/notes.md", "docs/notes.md docs/notes.md.bak"],
  ["sed 1d -si docs/notes.md", "docs/notes.md"],
  ["sed -n 's/a/b/gw src/a' docs/notes.md", "src/a"],
  ["echo 'w src/a' | sed -f - docs/notes.md", "src/a"],
  ['awk \'{ printf("%s", $0) > "docs/a" }\' a', "docs/a"],
  ["awk '{ print | \"tee src/a\" }' a", "src/a"],
  [`awk '{ if (1) /"/; print 1 > "src/a"; x = "/" } #"'`, "src/a"],
  ["gawk -i inplace '{ print }' src/app.ts", "src/app.ts"],
  ["perl -i.orig -pe 's/a/b/' docs/notes.md", "docs/notes.md docs/notes.md.orig"],
  ["perl -0pi -e 's/a/b/' docs/notes.md", "docs/notes.md"],
  ["sort a --out src/a", "src/a"],
  ["tree -o src/a", "src/a"],
  ["xxd -r -p a src/a", "src/a"],
  ["iconv -f a -t b -o src/a a", "src/a"],
  ["yq -i '.a = 1' package.json", "package.json"],
  ["time -p ls; /usr/bin/time -o src/a ls", "src/a"],
  ["flock src/lock touch docs/a", "src/lock docs/a"],
  ["env -S 'touch src/a'", "src/a"],
  ["cp src/app.ts docs/link.ts", "src/app.ts"],
  ["cp docs/notes.md docs/srcdir", "src/notes.md"],
  ["cp -r tests/. .", "app.test.ts"],
  ["cp -rT tests src", "src/app.test.ts"],
  ["cp --parents src/app.ts tests", "tests/src/app.ts"],
  ["mv -b docs/srcdir/ docs", /remove:docs\/srcdir docs\/srcdir~/],
  ["rm -rf src; cp -P --remove-destination docs/link.ts docs/srcdir", / docs\/srcdir( |$)/],
  ["mv -bT tests src/", /remove:src\/\*\* src~\/\*\*/],
  ["cp -rbT tests src", /^src\/\*\* /],
  ["mv tests docs", "remove:tests/** docs/tests/** docs/tests/app.test.ts"],
  ["rsync -a --delete tests/ src/", "remove:src/** src/app.test.ts"],
  ["rsync -a tests docs", "docs/tests/** docs/tests/app.test.ts"],
  ["rm -rf .", "remove:./**"],
  ["chmod -x src/app.ts", "src/app.ts"],
  ["chmod --reference=src/app.ts docs/notes.md", "docs/notes.md"],
  ["touch -r src/app.ts -d now docs/a", "docs/a"],
  ["mktemp -p src", /^src\/tmp\./],
  ["find . -name '*.pyc' -delete", "remove:./*.pyc"],
  ["find . -name __pycache__ -type d -exec rm -rf {} +", "remove:./__pycache__"],
  ["find . \\( -name '*.a' -o -name '*.b' \\) -print0 | xargs -0 rm", "remove:./*.a|*.b"],
  ["find tests -name '*.a' -o -delete", "remove:tests/**"],
  ["find tests -delete -name '*.a'", "remove:tests/**"],
  ["find tests ! -name '*.a' -delete", "remove:tests/**"],
  ["find docs -name '*.md' -exec sed -i 1d {} +", "docs/*.md"],
  ["find docs -name '*.ts' -exec truncate -s0 {} +", "docs/*.ts src/app.ts"],
  ["find src -name '*.ts' -exec cp {} tests/ \\;", "tests/*.ts"],
  ["grep -rl a docs | xargs sed -i 1d", "docs/**"],
  ["grep -rlZ a docs/srcdir | xargs -0 sed -i 1d", "src/**"],
  ["git ls-files tests | grep ts | xargs rm", "remove:tests/**"],
  ["ls docs/*.md | xargs -I{} cp {} {}.bak", "docs/*.md.bak"],
  ["find docs -name 'src*' -exec mv a {} \\;", /src\/\*\*/],
  ["grep -rl hello . | xargs sed -i 1d", "?target"],
  ["tar xf docs/bundle.tar -C tests", "tests/**"],
  ["tar xf docs/bundle.tar", "?target src/vendor.ts"],
  ["unzip -o a.zip -d src", "src/**"],
  ["zip -rm docs/a src", "docs/a.zip remove:src/**"],
  ["gzip src/app.ts", "remove:src/app.ts src/app.ts.gz"],
  ["gunzip -k src/a.ts.gz", "src/a.ts"],
  ["patch -p1 < docs/fix.patch", "src/app.ts"],
  ["patch -d tests -p1 -i ../docs/fix.patch", "tests/src/app.ts"],
  ["echo x >> docs/fix.patch; patch -p1 < docs/fix.patch", "docs/fix.patch ?target"],
  ["ed -s docs/notes.md <<'E'\n$a\nnew\n.\nwq\nE", "docs/notes.md"],
  [
    "cd src && apply_patch <<'E'\n*** Begin Patch\n*** Add File: a\n+x\n*** Delete File: b\n*** End Patch\nE",
    "src/a remove:src/b",
  ],
  ["true; applypatch '*** Begin Patch\n*** Update File: docs/link.ts\n*** End Patch'", "src/app.ts"],
]);

testRows(
  "does not trust the running forms of base utilities",
  all(
    UNKNOWN,
    String.raw`
  sed 's/a/touch b/e' a
  sed -f docs/missing.sed a
  sed -i'src/*' 1d docs/notes.md
  awk '{ print > $1 }' a
  awk '{ print > "docs/" $1 }' a
  awk '{ c = "rm a"; c | getline }' a
  awk '{ system("rm " $1) }' a
  awk '@load "filefuncs"' a
  perl -pe 's/a/unlink "b"/e' a
  perl -e 'open F, ">a"'
  perl -ne 'print "@{[ unlink 1 ]}"' a
  perl -ne print 'rm a|'
  perl -MFile::Path -e 1
  perl -e 'push @{ARGV}, "rm a|"; print <>'
  crontab a
  pdftotext a.pdf
  tmux ls ';' run a
  rg --pre docs/gen.sh a
  sort --compress-prog=docs/gen.sh a
  split --filter='sh' a
  fd -x rm
  fd . src -X sed -i 1d
  ls | xargs uniq
  xargs -a list rm
  tar -xf a.tar --to-command=sh
  tar -xf a.tar -C docs --transform s,a,b,
  tar -tf a.tar -I docs/gen.sh
  rsync -e docs/gen.sh a h:b
  printf '!rm a\n' | ed -s docs/notes.md
  printf 'w src/a\n' | ed -s docs/notes.md
  vim -c wq src/app.ts
  apply_patch < patch.txt
  sqlite3 app.db 'delete from t'
  sqlite3 app.db '.output src/a' 'select 1'
`,
  ),
);

testRows("tells the writes of base utilities from their nearest harmless forms", [
  ["chmod -444 src/app.ts", "src/app.ts"],
  ["chmod -v 444 docs/notes.md", "docs/notes.md"],
  ["tar xf docs/bundle.tar -C docs", "docs/**"],
  ["tar xzf a.tgz -C docs", "src/** docs/**"],
  ["tar xf docs/bundle.tar -C docs --one-top-level=../src", UNKNOWN],
  ["find . -path './tests/*' -delete", "remove:tests/**"],
  ["find . -path './tests/*' -o -delete", "remove:./**"],
  ["find . \\( -path './tests/*' -o -path './src/*' \\) -delete", "remove:./**"],
  ["find . -name '*.ts' ! -path './src/*' ! -path '*/.git/*' -delete", "remove:tests/*.ts remove:docs/*.ts"],
  ["find . -name '*.ts' ! -name '*.test.ts' -delete", "remove:./*.ts"],
  ["find src -type d -empty -delete", "mkdir:src"],
  ["find src -empty -delete", "remove:src/**"],
  ["grep -l a docs/*.md | xargs sed -i 1d", "docs/*.md"],
  ["grep -l a docs/*.ts | xargs truncate -s0", "docs/*.ts src/app.ts"],
  ["readlink -f docs/link.ts | xargs rm", "remove:src/app.ts"],
  ["sort $unset-o src/app.ts a", UNKNOWN],
  ["sort $unset/a-o", ""],
  ['awk "BEGIN { $(ls)(1) }"', UNKNOWN],
  ['awk "NR > $(ls)"', ""],
  [`awk 'BEGIN { print "system(src/a)" }'`, ""],
  [`awk 'BEGIN { system(a) }'`, UNKNOWN],
  ["git fsck | cut -d' ' -f3 | xargs git show", ""],
  ["find tests/app.test.ts -type f -exec gzip {} +", /tests\/app\.test\.ts\.gz/],
  ["sh -c 'echo > docs/n*'", "docs/notes.md docs/n*"],
  ["bash -c 'echo > docs/n*'", "docs/notes.md"],
  ["declare -a a='($(rm b))'", UNKNOWN],
  ["declare a='(b)'", ""],
  ["shopt -s cdable_vars; d=src; cd d && rm a", UNKNOWN],
  ["perl -e '*ARGV = [$_]; <>'", UNKNOWN],
  ["perl -ne 'print if /a/../^}/; close ARGV if eof' a", ""],
  ["perl -e 'print length /1; unlink 1/ 2'", UNKNOWN],
  ["ssh-add -l; ssh-keygen -lf a.pub; gls -l; fuser 80/tcp", ""],
  ["ssh-add -D", UNKNOWN],
  ["ssh-keygen -f a", UNKNOWN],
]);
