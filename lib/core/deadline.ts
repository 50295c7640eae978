export const LATE = Symbol("late");

/** The result of `work`, or `LATE` once the time is up. The work itself is not stopped. */
export function within<T>(milliseconds: number, work: Promise<T>): Promise<T | typeof LATE> {
  return new Promise((resolve, reject) => {
    // The first `setTimeout` of a Deno 2 process takes 10 ms, as it loads Node's timers.
    AbortSignal.timeout(milliseconds).addEventListener("abort", () => resolve(LATE));
    work.then(resolve, reject);
  });
}
