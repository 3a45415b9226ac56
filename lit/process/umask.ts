let original = 0;
let borrowers = 0;

/** Sets this process's file mode mask until the returned function is called. Uses may overlap. */
export function borrowUmask(umask: number | undefined): () => void {
  if (umask === undefined) return () => {};
  const previous = process.umask(umask);
  if (borrowers++ === 0) original = previous;
  return () => {
    if (--borrowers === 0) process.umask(original);
  };
}

export function withUmask<Result>(umask: number | undefined, action: () => Result): Result {
  const restore = borrowUmask(umask);
  try {
    return action();
  } finally {
    restore();
  }
}
