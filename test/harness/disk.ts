/** A disk in memory: each key is a file's path, and its value the text or `{ link }`. Folders are implied. */
export function memoryDisk(entries) {
  const below = (path) => Object.keys(entries).filter((name) => name.startsWith(`${path}/`));
  return {
    kind: (path) =>
      path in entries
        ? (typeof entries[path] === "string" ? "file" : "symlink")
        : below(path).length > 0
        ? "directory"
        : "missing",
    list: (path) => [...new Set(below(path).map((name) => name.slice(path.length + 1).split("/")[0]))].sort(),
    readLink: (path) => entries[path]?.link,
    readText: (path) => typeof entries[path] === "string" ? entries[path] : undefined,
  };
}
