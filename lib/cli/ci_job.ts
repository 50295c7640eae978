import { relative } from "pathe";
import { Fault } from "../core/fault.ts";
import type { FileChange } from "../core/files.ts";
import { printable, type Text } from "../core/text.ts";
import type { Project } from "../project/project.ts";

const JOB_PATH = ".github/workflows/gatepost.yml";

const say = {
  unknown: (name: string): Text => ({
    en: `--ci takes "github", not "${printable(name)}".`,
    zh: `--ci 只接受“github”，而不是“${printable(name)}”。`,
  }),
  seeManual: { en: "The manual's page on CI has the job for GitLab.", zh: "手册的 CI 一页给出了 GitLab 的作业。" },
};

/** What is left to do once the job is written. */
export const CI_ADVICE: Text = {
  en: `Commit ${JOB_PATH}. On GitHub, set the repository variable GATEPOST_RELEASE to the address of Gatepost's ` +
    'release files, require the "verify" check, and require a code owner\'s review of /.github/.',
  zh: `请提交 ${JOB_PATH}。在 GitHub 上，把仓库变量 GATEPOST_RELEASE 设为 Gatepost 发布文件的地址，` +
    "把“verify”设为必需检查，并要求代码所有者审查 /.github/。",
};

/** The first row of each group whose file the project has installs its dependencies. */
const INSTALLS: readonly (readonly (readonly [file: string, command: string])[])[] = [
  [
    ["pnpm-lock.yaml", "corepack enable && pnpm install --frozen-lockfile"],
    [".yarnrc.yml", "corepack enable && yarn install --immutable"],
    ["yarn.lock", "yarn install --frozen-lockfile"],
    ["package-lock.json", "npm ci"],
    ["package.json", "npm install"],
  ],
  [
    ["uv.lock", "pipx install uv && uv sync --frozen"],
    ["poetry.lock", "pipx install poetry && poetry install"],
    ["requirements.txt", "pip install -r requirements.txt"],
  ],
  [["Gemfile.lock", "bundle install"]],
];

function jobText(folder: string, installs: readonly string[]): string {
  const defaults = folder && `    defaults:\n      run:\n        working-directory: ${JSON.stringify(folder)}\n`;
  const steps = installs.map((command) => `      - run: ${command}\n`).join("");
  return `name: gatepost
on:
  pull_request:
  merge_group:
permissions:
  contents: read
jobs:
  verify:
    runs-on: ubuntu-latest
${defaults}    env:
      BASE: \${{ github.event.merge_group.base_sha || format('origin/{0}', github.base_ref) }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Install Gatepost
        shell: bash
        env:
          GATEPOST_BASE_URL: \${{ vars.GATEPOST_RELEASE }}
          GATEPOST_INSTALL_DIR: \${{ runner.temp }}/gatepost
        run: |
          curl -fsSL "\${GATEPOST_BASE_URL:?Set the repository variable GATEPOST_RELEASE}/install.sh" | sh
          echo "$GATEPOST_INSTALL_DIR" >> "$GITHUB_PATH"
      # This comes before any step that runs the branch's own code, which could replace Gatepost.
      # A dependency bot needs only the checks, as long as nobody else has pushed to its branch.
      - name: Verify the approvals
        env:
          BOTS: dependabot[bot] renovate[bot]
          AUTHOR: \${{ github.event.pull_request.user.login }}
          SENDER: \${{ github.event.sender.login }}
        run: |
          set -f
          commits=$(git log --no-merges --format=%an "$BASE..HEAD" | sort -u)
          for bot in $BOTS; do
            if [ "$commits" = "$bot" ]; then
              if [ "$GITHUB_EVENT_NAME" = merge_group ] || [ "$AUTHOR $SENDER" = "$bot $bot" ]; then exit 0; fi
            fi
          done
          gatepost verify --base "$BASE" --approvals-only
      # Set up here whatever the checks need.
${steps}      - name: Run the checks
        run: gatepost verify --base "$BASE" --checks-only
`;
}

/** The job for `init --ci NAME`. One that exists is the team's own by now, and is left alone. */
export function ciFiles({ machine: { disk }, root, worktree = root }: Project, name: string): FileChange[] {
  if (name !== "github") throw new Fault("usage", say.unknown(name), say.seeManual);
  const path = `${worktree}/${JOB_PATH}`;
  const installs = INSTALLS.flatMap((rows) =>
    rows.find(([file]) => disk.kind(`${root}/${file}`) !== "missing")?.[1] ?? []
  );
  const after = jobText(relative(worktree, root), installs);
  return disk.kind(path) === "missing" ? [{ path, before: undefined, after }] : [];
}
