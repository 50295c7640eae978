// @ts-types="@types/picomatch"
import picomatch from "picomatch";

/** Whether any of these file names matches one of the globs, in any case, as `find -iname` would have it. */
export function anyNamed(globs: readonly string[], names: readonly string[]): boolean {
  const matches = picomatch([...globs], { dot: true, nocase: true, windows: false });
  return names.some((name) => matches(name));
}
