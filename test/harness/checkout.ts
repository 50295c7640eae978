import { cpSync } from "node:fs";
import { CHECKOUT } from "./scratch.ts";

/**
 * Copies what a build needs into the folder `clone` beside the scratch project, so that building there leaves the
 * Gatepost under test alone. Gives a function that runs a task of the copy, standing in the project's parent folder.
 */
export function copyCheckout(scratch) {
  for (const name of ["deno.json", "deno.lock", "main.ts", "lib", "test", ".ci"]) {
    cpSync(`${CHECKOUT}/${name}`, scratch.path(`../clone/${name}`), { recursive: true });
  }
  return (...args) => scratch.run([Deno.execPath(), "task", "--config", "clone/deno.json", ...args], { cwd: ".." });
}
