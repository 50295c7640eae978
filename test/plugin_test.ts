import assert from "node:assert/strict";
import { pluginFiles } from "../.ci/plugin.ts";
import { CHECKOUT } from "./harness/scratch.ts";

function filesIn(folder, prefix = "") {
  return Array.from(Deno.readDirSync(folder)).flatMap(({ name, isDirectory }) =>
    isDirectory
      ? filesIn(`${folder}/${name}`, `${prefix}${name}/`)
      : [[prefix + name, Deno.readTextFileSync(`${folder}/${name}`)]]
  );
}

Deno.test("plugin/ holds exactly what `deno run -A .ci/plugin.ts` writes", () => {
  assert.deepEqual(Object.fromEntries(filesIn(`${CHECKOUT}/plugin`)), pluginFiles());
});
