import { report } from "../git/call.ts";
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
  const [path = ""] = args.operands;
  const field = (name: string): string | undefined =>
    fields.find((pair) => pair.startsWith(`${name}=`))?.slice(name.length + 1);
  const tag = field("tag_name") ?? /refs\/tags\/(.+)/.exec(field("ref") ?? path)?.[1];
  if (/\/releases\/?$/.test(path) || tag) {
    run.release(`${run.name} api releases`, { version: tag, target: field("target_commitish") ?? field("sha") });
  } else if (
    /\/(?:pulls|merge_requests)\/[^/]+\/merge$|\/merges$/.test(path) || /mergePullRequest|AutoMerge/.test(query ?? "")
  ) mergesRequest(run);
  else run.as("remote");
}

function mergesRequest(run: Run): void {
  report(run, "push", { push: { refspecs: [], sends: ["request"], followsTags: false, force: false } });
}

const RELEASING: Row = {
  values:
    "-t -n -F -N -r --title --notes --notes-file --notes-start-tag --target --ref --discussion-category --name --tag",
  publishes: (args) => ({
    version: args.value("--tag") ?? args.operands[0],
    target: args.value("-r --target --ref"),
    // An asset may have a label after `#`.
    files: args.operands.slice(1).map((path) => path.replace(/#.*/s, "")),
  }),
  does: "release",
};

/** Editing a release publishes it when that ends its draft, or moves it. */
function editsRelease(run: Run, args: Arguments): void {
  const publishes = run.args.some((word) => /^--(?:(?:draft|prerelease)=false|latest|tag|target)/.test(word));
  if (publishes) run.release(undefined, RELEASING.publishes?.(args));
  else run.as("remote");
}

function deletesRelease(run: Run, args: Arguments): void {
  run.as("remote");
  if (args.has("--cleanup-tag --with-tag")) {
    run.start(["git", "push", "origin", `:refs/tags/${args.operands[0] ?? NAME}`]);
  }
}

/** The verbs of one noun: those listed only ask, and the rest change something on the server. */
function noun(queries: string, others: Table = {}): Row {
  return { verbs: { [queries]: { does: "query" }, ...others }, does: "remote" };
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
  values: "-R -b -t --repo --hostname --body --title --comment --description",
  switches: "-R --repo",
  verbs: {
    api: {
      values: "-X -f -F -H -q -t -p --method --field --raw-field --header --jq --template --input --cache --preview",
      does: api,
    },
    "pr mr": noun("view list ls diff checks status", {
      "checkout co": usesGit("switch", NAME),
      "merge accept": { when: { "--disable-auto": "remote" }, does: mergesRequest },
    }),
    issue: noun("view list ls status", {
      develop: { when: { "-l --list": "query", "-c --checkout": usesGit("switch", NAME) }, does: "remote" },
    }),
    "run ci pipeline job": noun("view list ls watch status trace get", { download: DOWNLOAD }),
    release: noun("view list ls verify", {
      "create new upload": RELEASING,
      edit: { values: RELEASING.values, does: editsRelease },
      delete: deletesRelease,
      download: DOWNLOAD,
    }),
    repo: noun("view list ls search", {
      clone: (run, { operands }) => run.start(["git", "clone", ...operands.slice(0, 2)]),
      sync: usesGit("pull"),
      "set-default": { when: { "-v --view": "query" }, does: "remote" },
      "license gitignore deploy-key autolink": noun("view list ls"),
      "fork create": { when: { "-c --clone --push": "unknown" }, does: "remote" },
    }),
    "workflow gist label cache secret variable project ruleset org ssh-key gpg-key": noun(
      "view list ls get check item-list field-list",
      {
        clone: "unknown",
        run: (run, { operands: [name = ""] }) =>
          /^(?:release|publish)(?:\.ya?ml)?$/i.test(name) ? run.release() : run.as("remote"),
      },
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
  if (!isQuery(args.value("-X --request"), args.has(CURL_DATA) && !args.has("-G --get"))) run.as("remote");
}

function wget(run: Run, args: Arguments): void {
  const directory = args.value("-P --directory-prefix") ?? ".";
  if (!isQuery(args.value("--method"), args.has("--post-data --post-file"))) run.as("remote");
  if (args.has("-O --output-document --spider")) return;
  if (
    args.has(
      "-r -m -p -x -i --recursive --mirror --page-requisites --input-file --content-disposition --trust-server-names",
    )
  ) unpack(run, directory);
  else for (const url of args.operands) run.write(`${directory}/${urlName(url)}`);
}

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
  aws: {
    values: "--profile --region --output --query --endpoint-url",
    does: (run, { operands: [, operation = ""] }) =>
      /^(?:(?:describe|list|search|filter|lookup|validate|head|batch-get)-|(?:ls|list|get|tail|scan|query)$)/.test(
        operation,
      ) ||
      // These take a file to write as an operand.
      /^get-(?!object|export|sdk|media|clip|job-output|configuration$|.*(?:asset|stream|content|snapshot|shadow))/.test(
        operation,
      ) ||
      run.unknown(),
  },
  "http https xh": {
    values: "-a -A -p --auth --print --timeout",
    outputs: "-o --output",
    when: { "-d --download --session": "unknown" },
    does: (run, { operands }) =>
      (/^(?:POST|PUT|PATCH|DELETE)$/i.test(operands[0] ?? "") ||
        operands.slice(1).some((word) => /^[\w[\]-]+(?::?=(?!=)|@)/.test(word))) && run.as("remote"),
  },
  "terraform tofu": {
    style: "words",
    enters: "-chdir",
    verbs: {
      "version show output graph": "query",
      providers: { verbs: { "": "query", schema: "query" } },
      plan: { outputs: "-out -generate-config-out", does: "lint" },
      get: "unknown",
      validate: "lint",
      "state workspace": { verbs: { "list show": "query" } },
      fmt: {
        when: { "-check": "lint" },
        does: (run, { operands }) => run.write(operands[0] ?? ".", { change: "format", reach: "tree" }),
      },
    },
  },
};
