// The C library's wording, which LLVM's tools print and tests check.
const descriptions: Record<string, string> = {
  E2BIG: "Argument list too long",
  EACCES: "Permission denied",
  EDQUOT: "Disk quota exceeded",
  EEXIST: "File exists",
  EFBIG: "File too large",
  EISDIR: "Is a directory",
  ELOOP: "Too many levels of symbolic links",
  EMFILE: "Too many open files",
  ENAMETOOLONG: "File name too long",
  ENOENT: "No such file or directory",
  ENOEXEC: "Exec format error",
  ENOSPC: "No space left on device",
  ENOTDIR: "Not a directory",
  ENOTEMPTY: "Directory not empty",
  EPERM: "Operation not permitted",
  EPIPE: "Broken pipe",
  EROFS: "Read-only file system",
};

export function isSystemError(error: unknown): error is NodeJS.ErrnoException & { code: string } {
  return error instanceof Error && "errno" in error && "code" in error;
}

/** Describes a failed system call as `strerror` does. Any other error is thrown on. */
export function describeSystemError(error: unknown): string {
  if (!isSystemError(error)) throw error;
  return descriptions[error.code] ?? error.message;
}

/** The same, after the file or else the call that failed. */
export function describeFailedCall(error: NodeJS.ErrnoException): string {
  return `${error.path ?? error.syscall}: ${describeSystemError(error)}`;
}
