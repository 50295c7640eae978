/** Analysis is synchronous. When it needs a module or a listing that it must wait for, it throws this and restarts. */
export class NotLoaded extends Error {
  constructor(readonly load: () => Promise<void>) {
    super();
  }
}

export function lazy<T>(load: () => Promise<T>): () => T {
  let loaded: T | undefined;
  return () => {
    if (loaded !== undefined) return loaded;
    throw new NotLoaded(async () => void (loaded = await load()));
  };
}
