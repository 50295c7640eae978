import { all, testRows, UNKNOWN } from "./harness.ts";

testRows(
  "passes inline scripts that only read",
  all(
    "",
    String.raw`
  python3 -c 'print(1 + 1)'
  cat a | python3 -c "import sys, json; d = json.load(sys.stdin); print(d['a'].get('b', 'open(x)'))"
  python -c "import json; print(json.dumps(json.load(open('package.json')), indent=2))"
  python3 -c "import yaml; yaml.safe_load(open('a.yml', encoding='utf-8')); print('ok')"
  python3 -c "import ast; ast.parse(open('src/util.py', 'r').read())"
  python -c "import django; print(django.__version__, django.__file__)"
  python3 -c "from datetime import datetime as dt; print(dt.now().isoformat())"
  python3 -c "import os; print([f for f in os.listdir('.') if os.path.isfile(f)])"
  python3 - <<'E'⏎from pathlib import Path⏎for i, l in enumerate(Path("src/app.ts").read_text().splitlines(), 1):⏎    if "a" in l: print(f"{i:>4}: {l.replace('a', 'b')!r} 中文")⏎E
  python3 <<E⏎import re, collections⏎with open("a", "rb") as f:  # it's read⏎    print(collections.Counter(re.findall(r"\w+", f.read().decode())).most_common(3))⏎E
  node -p "require('./package.json').version"
  node -e "console.log(Object.keys(require('./package.json').scripts ?? {}).join('\n'))"
  node -e "const fs = require('fs'); const p = JSON.parse(fs.readFileSync('a', 'utf8')); for (const k in p) console.log(k, p[k].length / 2)"
  node -e "const { readdirSync } = require('node:fs'); console.log(readdirSync('.').filter((f) => /\.ts$/.test(f)))"
  cat a | node -e "let s = ''; process.stdin.on('data', (d) => s += d).on('end', () => console.log(JSON.parse(s).a))"
  node -p process.versions.v8
  node --input-type=module -e 'import { readFileSync } from "node:fs"; console.log(readFileSync("a"))'
  python3 -c "import xml.etree.ElementTree as ET; print(ET.parse('pom.xml').getroot().find('a').text)"
  python3 -c "from collections import (⏎Counter,⏎deque,⏎); print(type(deque()).__name__)"
`,
  ),
);

testRows("finds the literal targets of inline scripts", [
  [`python3 -c "open('docs/a', 'w').write('x')"`, "docs/a"],
  [`python3 -c "open('docs/link.ts', mode='a+')"`, "src/app.ts"],
  [`python3 -c "import pathlib; pathlib.Path('docs/a').write_text('x')"`, "docs/a"],
  [
    "python3 - <<'E'\nfrom pathlib import Path\np = Path('docs/a')\np.write_text(p.read_text().replace('a', 'b'))\nE",
    "docs/a",
  ],
  ["python3 - <<'E'\np = 'docs/a'\ns = open(p).read()\nopen(p, 'w').write(s)\nE", "docs/a"],
  [`node -e "require('fs').writeFileSync('docs/a', 'x')"`, "docs/a"],
  [`node -e "const f = require('fs'); const p = 'src/a'; f.appendFileSync(p, 'x')"`, "src/a"],
  ["node -e 'console.log(`${fs.writeFileSync(\"src/a\", 1)}`)'", "src/a"],
]);

testRows(
  "does not trust other inline scripts",
  all(
    UNKNOWN,
    String.raw`
  python3 -c "import os; os.system('a')"
  python3 -c "import os as platform; platform.system('a')"
  python3 -c "import os; os.replace('a', 'b')"
  python3 -c "import os; o = os; o.replace('a', 'b')"
  python3 -c "from os import replace; replace('a', 'b')"
  python3 -c "from os import *; remove('a')"
  python3 -c "from os import open as o; o('a', 577)"
  python3 -c "from pathlib import Path; Path('a').replace('b')"
  python3 -c "from pathlib import Path; Path('a').unlink()"
  python3 -c "from pathlib import Path; (Path('docs') / '../src/a').write_text('')"
  python3 -c "from pathlib import Path; Path('docs/a').parent.write_text('')"
  python3 -c "import shutil"
  python3 -c "import util"
  python3 -c "__import__('os').remove('a')"
  python3 -c "exec('a')"
  python3 -c "o = open; o('a', 'w')"
  python3 -c "m = 'w'; open('a', m)"
  python3 -c "open(*['a', 'w'])"
  python3 -c "open(file='a', mode='w')"
  python3 -c "open(mode='w', file='a')"
  python3 -c "open('docs/' + '../src/a', 'w')"
  python3 -c "p = 'docs/a'; p = 'src/a'; open(p, 'w')"
  python3 -c "p = 'docs/a'; [open(p, 'w') for p in ['src/a']]"
  python3 -c "print(f'{exec(1)}')"
  python3 -c "import yaml; yaml.load(open('a'), yaml.UnsafeLoader)"
  python3 -c "import fileinput; fileinput.input('a', inplace=True)"
  python3 -c "print('$(cat a)')"
  python3 -i -c 1
  node -e "fs.rmSync('a')"
  node -e "const f = require('fs'); f['rm' + 'Sync']('a')"
  node -e "const { rmSync } = require('fs'); rmSync('a')"
  node -e "const { writeFileSync: w } = fs; w('a', '')"
  node -e "['a'].forEach(require('fs').writeFileSync)"
  node -e "require('./src/app')"
  node -e "import('fs')"
  node -e "child_process.exec('a')"
  node -e "process.binding('fs')"
  node -e "(() => {}).constructor('a')()"
  node -e "let p = 'docs/a'; p = 'src/a'; fs.writeFileSync(p, '')"
  node -e "fs.readFileSync('a', { flag: 'w+' })"
  python3 -c "import sys; sys.path = ['docs']; import toml"
  node -r ./a.js -e 1
  node -p 1 -e "fs.rmSync('a')"
  node -e 1 -p "fs.rmSync('a')"
  node --input-type=module -e 'import { rmSync } from "node:fs"; rmSync("a")'
  python3 -c "import xml.etree.ElementTree as ET; ET.parse('a').write('a')"
  python3 -c "from os import (⏎getcwd,⏎remove,⏎); remove('a')"
  python3 -c "from pathlib import Path; type(Path()).replace(Path('a'), 'b')"
  ruby -e 'File.write("a", "")'
`,
  ),
);
