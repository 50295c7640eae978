import type { Arguments } from "../options.ts";
import type { Action, Row, Table } from "../row.ts";
import type { Run } from "../run.ts";
import { among, lastName, NAME, NAMES, TEXT } from "../value.ts";
import { unpack } from "./archives.ts";

function isQuery(method: string | undefined, sendsData: boolean): boolean {
  return method === undefined ? !sendsData : among("GET HEAD OPTIONS", method.toUpperCase());
}

function api(run: Run, args: Arguments): void {
  const fields = args.values("-f -F --field --raw-field");
  const query = fields.find((field) => field.startsWith("query="));
  const asksGraph = /^\/?graphql$/.test(args.operands[0] ?? "") && query !== undefined &&
    !/\bmutation\b|^query=@|\uFDD0/.test(query);
  run.output = NAMES;
  if (asksGraph || isQuery(args.value("-X --method"), fields.length > 0 || args.has("--input"))) return;
  if (/\/releases\/?$/.test(args.operands[0] ?? "")) run.release(`${run.name} api releases`);
  else run.as("build");
}

/** The verbs of one noun: those listed only ask, and the rest change something on the server. */
function noun(queries: string, others: Table = {}): Row {
  return { verbs: { [queries]: { does: "query" }, ...others }, does: "build" };
}

const DOWNLOAD: Row = {
  values: "-D -n -p -A -O --dir --name --pattern --archive --output",
  does: (run, args) => {
    const file = args.value("-O --output");
    if (file === undefined) unpack(run, args.value("-D --dir") ?? ".");
    else if (file !== "-") run.write(file);
  },
};

function usesGit(...words: string[]): Action {
  return (run) => run.start(["git", ...words]);
}

const FORGE: Row = {
  values: "-R --repo --hostname",
  switches: "-R --repo",
  verbs: {
    api: {
      values: "-X -f -F -H -q -t -p --method --field --raw-field --header --jq --template --input --cache --preview",
      does: api,
    },
    "pr mr": noun("view list ls diff checks status", { "checkout co": usesGit("switch", NAME) }),
    issue: noun("view list ls status", {
      develop: { when: { "-l --list": "query", "-c --checkout": usesGit("switch", NAME) }, does: "build" },
    }),
    "run ci pipeline job": noun("view list ls watch status trace get", { download: DOWNLOAD }),
    release: noun("view list ls verify", { "create upload": "release", download: DOWNLOAD }),
    repo: noun("view list ls search", {
      clone: (run, { operands }) => run.start(["git", "clone", ...operands.slice(0, 2)]),
      sync: usesGit("pull"),
      "set-default": { when: { "-v --view": "query" }, does: "build" },
      "license gitignore deploy-key autolink": noun("view list ls"),
      "fork create": { when: { "-c --clone --push": "unknown" }, does: "build" },
    }),
    "workflow gist label cache secret variable project ruleset org ssh-key gpg-key": noun(
      "view list ls get check item-list field-list",
      { clone: "unknown" },
    ),
    "auth config alias extension codespace attestation": {
      verbs: { "status token get list ls search view verify": "query" },
    },
    "search status version help browse completion": "query",
    "": "read",
  },
};

function urlName(url: string): string {
  return lastName(url.replace(/[?#].*/s, "").replace(/^\w+:\/\/[^/]*/, "")) || "index.html";
}

const CURL_DATA =
  "-d -F -T --data --data-raw --data-binary --data-ascii --data-urlencode --json --form --form-string --upload-file";

function curl(run: Run, args: Arguments): void {
  const urls = [...args.operands, ...args.values("--url")];
  const directory = args.value("--output-dir");
  const names = [
    ...args.values("-o --output"),
    ...args.has("-O --remote-name --remote-name-all") ? urls.map(urlName) : [],
  ];
  for (const name of names) {
    if (name !== "-") run.write(/#\d/.test(name) ? TEXT : directory ? `${directory}/${name}` : name);
  }
  const uploadsHere = args.has("-T --upload-file") && urls.some((url) => !/^(?:https?|s?ftps?):/i.test(url));
  if (uploadsHere || args.has("-J --remote-header-name") || args.value("-w --write-out")?.includes("%output{")) {
    run.unknown("target");
  }
  if (!isQuery(args.value("-X --request"), args.has(CURL_DATA) && !args.has("-G --get"))) run.as("build");
}

function wget(run: Run, args: Arguments): void {
  const directory = args.value("-P --directory-prefix") ?? ".";
  if (!isQuery(args.value("--method"), args.has("--post-data --post-file"))) run.as("build");
  if (args.has("-O --output-document --spider")) return;
  if (
    args.has(
      "-r -m -p -x -i --recursive --mirror --page-requisites --input-file --content-disposition --trust-server-names",
    )
  ) unpack(run, directory);
  else for (const url of args.operands) run.write(`${directory}/${urlName(url)}`);
}

const CONTAINER_QUERIES =
  "ps ls list images inspect logs version info stats top port history diff search events df show";
const BUILDS_IMAGE: Row = {
  when: { "--push": "release", "-o --output --iidfile --metadata-file --cache-to": "unknown" },
  does: "unknown",
};
const COMPOSE: Row = {
  values: "-f -p --file --project-name --profile --env-file --project-directory",
  verbs: {
    "ps ls images top port version": "query",
    logs: "read",
    config: { outputs: "-o --output" },
    push: "release",
  },
};

/** Programs that talk to a server. */
export const REMOTE: Table = {
  "gh glab": FORGE,
  curl: {
    style: "gnu",
    values:
      `${CURL_DATA} -o -X -H -A -e -u -b -m -w -x -r -C -E -U -y -Y -z --output --output-dir --request --header --url ` +
      "--user-agent --referer --user --cookie --max-time --connect-timeout --write-out --proxy --range --retry --retry-delay " +
      "--cacert --cert --key --resolve --max-redirs --unix-socket",
    flags: "--remote-name --remote-name-all --remote-header-name --get --head",
    outputs: "-D -c --dump-header --cookie-jar --trace --trace-ascii --stderr --libcurl --etag-save --hsts --alt-svc",
    runs: "-K -Q --config --quote",
    does: curl,
  },
  wget: {
    style: "gnu",
    values:
      "-P -i -t -T -U -w -l -A -R -n --directory-prefix --input-file --tries --timeout --user-agent --header --method " +
      "--post-data --post-file --body-data --user --password",
    flags: "--spider --recursive --mirror --page-requisites --content-disposition",
    outputs: "-O -o -a --output-document --output-file --append-output --save-cookies --warc-file --rejected-log",
    runs: "-e --execute --config --use-askpass",
    when: { "-b --background": "unknown" },
    does: wget,
  },
  "docker podman nerdctl": {
    values: "-H -c -l --host --context --log-level --config",
    asks: "-v",
    verbs: {
      [CONTAINER_QUERIES]: "query",
      push: "release",
      build: BUILDS_IMAGE,
      compose: COMPOSE,
      "container image volume network system context manifest buildx builder node service stack plugin": {
        verbs: {
          [CONTAINER_QUERIES]: "query",
          push: "release",
          "build bake": BUILDS_IMAGE,
          imagetools: { verbs: { inspect: "read" } },
        },
      },
    },
  },
  "docker-compose": COMPOSE,
  "kubectl oc": {
    values: "-n -s --namespace --context --cluster --user --server --request-timeout",
    runs: "--kubeconfig",
    outputs: "--profile-output --log-file",
    verbs: {
      "get describe logs top explain version api-resources api-versions events diff wait": "query",
      "cluster-info": { folders: "--output-directory" },
      "config auth rollout": {
        verbs: { "view current-context get-contexts get-clusters get-users can-i whoami status history": "query" },
      },
    },
  },
  helm: {
    values: "-n --namespace --kube-context",
    verbs: {
      "list ls status get history show search version env": "query",
      "repo dependency plugin": { verbs: { "list ls": "query" } },
      lint: "lint",
      template: { folders: "--output-dir", runs: "--post-renderer", when: { "--dependency-update": "unknown" } },
      push: "release",
    },
  },
  aws: {
    values: "--profile --region --output --query --endpoint-url",
    // Other operations whose name starts with "get-" take a file to write as an operand.
    does: (run, { operands: [, operation = ""] }) =>
      /^(?:describe-|list-|ls$|get-caller-identity$)/.test(operation) || run.unknown(),
  },
  "terraform tofu": {
    style: "words",
    enters: "-chdir",
    verbs: {
      "version show output graph": "query",
      validate: "lint",
      "state workspace": { verbs: { "list show": "query" } },
      fmt: {
        when: { "-check": "lint" },
        does: (run, { operands }) => run.write(operands[0] ?? ".", { change: "format", reach: "tree" }),
      },
    },
  },
};
