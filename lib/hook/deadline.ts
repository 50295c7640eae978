export const LATE = Symbol("late");

/** The result of `work`, or `LATE` once the time is up. The work is not stopped: the process ends with its reply. */
export async function within<T>(milliseconds: number, work: Promise<T>): Promise<T | typeof LATE> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<typeof LATE>((resolve) => timer = setTimeout(resolve, milliseconds, LATE));
  try {
    return await Promise.race([work, late]);
  } finally {
    clearTimeout(timer);
  }
}
