import assert from "node:assert/strict";
import { onlyPublishesTag, pushesTags } from "../../lib/policy/tags.ts";

function git(line) {
  const [verb, ...args] = line.split(" ");
  return { kind: "git", role: verb, verb, args };
}

for (
  const [line, sends, only] of [
    ["push", false, false],
    ["push -o v1 origin main", false, false],
    ["push v1 main", false, false],
    ["push origin v1", true, true],
    ["push origin tag v1", true, true],
    ["push --tags", true, true],
    ["push origin main v1", true, false],
    ["push origin main --follow-tags", true, false],
    ["push --mirror", true, false],
    ["push origin HEAD:refs/tags/v2", true, false],
    ["push origin +v1", true, false],
    ["push origin :v1", true, false],
    ["push -f origin v1", true, false],
  ]
) {
  Deno.test(`git ${line} ${sends ? "sends" : "sends no"} tags, and a release ${only ? "covers" : "does not cover"} it`, () =>
    assert.deepEqual([pushesTags(git(line), ["v1"]), onlyPublishesTag(git(line), ["v1"])], [sends, only]));
}

for (const [line, only] of [["tag -a v2 -m notes", true], ["tag -af v1", false], ["tag --delete v1", false]]) {
  Deno.test(`a release ${only ? "covers" : "does not cover"} git ${line}`, () =>
    assert.equal(onlyPublishesTag(git(line), []), only));
}
