const QUERY =
  /^[\s(]*(?:$|(?:select|show|describe|desc|explain|with|values|table|use|summarize|from)\b|\.(?:tables|schema|indexes|indices|databases|dump|headers?|mode|width)\b|pragma (?:(?:table|index|foreign_key)_\w+\(|\w+\s*$)|\\(?:d\w*|l|list|x|conninfo|timing|s[fv]|z)\b)/i;
const CHANGES =
  /\uFDD0|\b(?:into|insert|update|delete|merge|drop|alter|truncate|writefile|load_extension|lo_export|setval|pg_terminate_backend)\b|edit\s*\(|`[^`]*\s[^`]*`|\\(?:[!oOwi]|g\w*\s*[^\s;]|copy|T|P)/i;

/** Whether each statement in these texts only asks. A client's own commands, such as `\dt`, count too. */
export function onlyQueries(texts: readonly string[]): boolean {
  return texts.flatMap((text) =>
    text.replace(/'[^'\\]*'/g, "''").replace(/^\s*--.*/gm, "").split(/;|\n(?=[.\\])|(?<=^[.\\].{0,200})\n/m)
  )
    .every((text) => QUERY.test(text) && !CHANGES.test(text));
}
