import type { Arguments } from "../options.ts";
import type { Row, Table } from "../row.ts";
import type { Run } from "../run.ts";
import { onlyQueries } from "../scripts/sql.ts";
import { mayWrite } from "../usual.ts";
import { among, isKnown, TEXT } from "../value.ts";

// A database client is a read when every statement that it is given is a query.

/** Its statements come from the options in `inline`, the files in `files`, or else its input. */
function client(inline: string, files: string, row: Row = {}): Row {
  const does = (run: Run, args: Arguments): void => {
    const given = [...args.values(inline), ...args.values(files).map((path) => run.read(path) ?? TEXT)];
    if (!onlyQueries(given.length > 0 ? given : [run.input])) run.unknown();
  };
  return { asks: "-V", ...row, values: `${inline} ${files} ${row.values ?? ""}`, does };
}

/** Its statements follow the database's file. */
function embedded(run: Run, args: Arguments): void {
  const given = [...args.values("-c -s"), ...args.operands.slice(1)];
  if (!onlyQueries(given.length > 0 ? given : [run.input]) || args.has("-cmd -init -A -f")) run.unknown();
}

const REDIS_QUERIES =
  "ping echo info dbsize time keys scan type ttl pttl exists get mget strlen getrange hget hmget hgetall hkeys hvals hlen hexists " +
  "hscan llen lrange lindex scard smembers sismember sscan zcard zcount zrange zrevrange zrangebyscore zscore zrank zscan " +
  "xlen xrange xrevrange xinfo xpending object memory monitor randomkey role lastsave pubsub json.get";

function redis(run: Run, args: Arguments): void {
  const [verb = "", noun = ""] = args.operands.map((word) => word.toLowerCase());
  const asks = among(REDIS_QUERIES, verb) ||
    among("config client slowlog cluster acl", verb) && among("get list info nodes whoami", noun) ||
    verb === "" && args.has("--scan --bigkeys --stat --latency");
  if (!asks) run.unknown();
}

const MONGO_QUERIES =
  "find findOne count countDocuments estimatedDocumentCount distinct aggregate getCollectionNames getCollection getIndexes " +
  "getSiblingDB getName stats version serverStatus status limit skip sort pretty toArray explain forEach print printjson stringify " +
  "ObjectId ISODate";

function mongo(run: Run, args: Arguments): void {
  const script = args.values("--eval").join("\n");
  const calls = [...script.matchAll(/([\w$\]]*)\s?\(/g)].map(([, name = ""]) => name);
  const asks = script !== "" && isKnown(script) && !/\$(?:out|merge)\b/.test(script) &&
    calls.every((name) => among(MONGO_QUERIES, name));
  if (!asks || args.has("-f --file") || args.operands.some((word) => word.endsWith(".js"))) run.unknown();
}

const SERVER = "-h -p -U -d --host --port --username --user --dbname --database";

export const DATABASES: Table = {
  "psql pgcli usql vsql": client("-c --command", "-f --file", {
    values: `${SERVER} -v -F -P`,
    outputs: "-o -L --output --log-file",
    when: { "-l --list": "read" },
  }),
  "mysql mariadb mycli": client("-e --execute", "", {
    values: "-h -u -P -D -S",
    attached: "-p",
    outputs: "--tee",
    runs: "--pager --init-command",
  }),
  "clickhouse-client clickhouse snowsql": client("-q --query", "--queries-file", { values: "-h -u -d" }),
  "cqlsh cockroach trino presto": client("-e --execute", "-f --file", { values: "-u -p -k" }),
  sqlcmd: client("-Q -q", "-i", { values: "-S -U -P -d", outputs: "-o" }),
  "sqlite3 sqlite duckdb litecli": {
    style: "words",
    values: "-c -s -f -cmd -init -separator -nullvalue",
    does: embedded,
  },
  bq: {
    verbs: {
      query: (run, args) =>
        onlyQueries(args.operands) && args.operands.length > 0 && !mayWrite(run.args) || run.unknown(),
    },
  },
  "redis-cli valkey-cli keydb-cli": {
    stops: true,
    values: "-h -p -a -n -u -s --user --pass --pattern",
    runs: "--eval --rdb",
    does: redis,
  },
  "mongosh mongo": { values: "--eval -u -p --host --port", does: mongo },
  "pg_dump pg_dumpall": { values: `${SERVER} -t -n -F`, outputs: "-f --file" },
  "mysqldump mariadb-dump": { values: "-h -u -P", attached: "-p", outputs: "-r --result-file", folders: "-T --tab" },
  "mysqlshow pg_config pg_controldata pg_lsclusters": "read",
  mysqladmin: {
    values: "-h -u -P",
    attached: "-p",
    verbs: { "status ping version processlist variables extended-status": "read" },
  },
};
