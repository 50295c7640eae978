import { ADVISERS } from "../hosts/advisers.ts";
import { Fault } from "../model/fault.ts";
import * as say from "../model/messages/route.ts";
import { validateMode } from "../model/mode.ts";
import type { SupervisorConfig } from "../model/supervisor_config.ts";
import { printable } from "../model/text.ts";
import { routeOf } from "../supervisor/routing/route.ts";
import { type Leaf, TREE } from "../supervisor/routing/tree.ts";
import type { Command, Invocation } from "./command.ts";
import { required } from "./usage.ts";

/** The built-in tree needs no project. */
function configOf({ project }: Invocation): SupervisorConfig {
  try {
    return project().config.supervisor ?? {};
  } catch (error) {
    if (error instanceof Fault && error.code === "no_project") return {};
    throw error;
  }
}

function treeLines({ routes }: SupervisorConfig): string[] {
  const leaf = ({ target, route, keywords }: Leaf): string => `-> ${target} (${route}): ${keywords}`;
  return [
    ...(routes ?? []).map(({ route = "agent", keywords, target }) =>
      printable(`project ${leaf({ target, route, keywords: keywords.join(", ") })}`)
    ),
    ...TREE.flatMap(({ intent, keywords, kinds }) => [
      `${intent}: ${keywords}`,
      ...kinds.flatMap((
        kind,
      ) => [`  ${kind.kind} ${leaf(kind)}`, ...(kind.ties ?? []).map((tie) => `    ${leaf(tie)}`)]),
    ]),
  ];
}

export const command: Command = {
  args: "[...text]",
  summary: say.summary,
  options: { "--tree": say.treeOption },
  reports: true,
  examples: ["gatepost route 'find the root cause of the login crash'", "gatepost route '审查这段代码的安全问题'"],
  run(invocation: Invocation): Promise<number> {
    const { args, flag, report } = invocation;
    const config = configOf(invocation);
    if (flag("tree")) {
      report({ routes: config.routes ?? [], tree: TREE }, [...treeLines(config), say.exclusive]);
      return Promise.resolve(0);
    }
    const routing = routeOf(required("TEXT", args.join(" ").trim()), config, ADVISERS);
    report(routing, [
      ...routing.path.map(({ layer, choice, matched }) => say.step(layer, choice, matched)),
      say.outcome(routing.route, routing.target),
      ...validateMode(routing.target) ? [say.startWith(routing.target)] : [],
    ]);
    return Promise.resolve(0);
  },
};
