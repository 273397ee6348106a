/** Resolves to true once the time has passed, or to false as soon as `signal` aborts. */
export function pause(seconds, signal) {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", end);
      resolve(!signal.aborted);
    };
    const timer = setTimeout(end, signal.aborted ? 0 : 1000 * seconds);
    signal.addEventListener("abort", end);
  });
}

/** For work that a later call makes needless: each call gives a signal, and aborts the one before. */
export function latestOnly(signal) {
  let latest;
  return () => {
    latest?.abort();
    latest = new AbortController();
    return AbortSignal.any([signal, latest.signal]);
  };
}
