// lit puts paths into commands as they are, so `%s` falls apart under a folder such as "My Projects".
// We mark the spaces of a path, and escape those that end up outside quotes.

const pathSpace = "\ufdd0";
const escapeOrQuotedOrSpace = /\\.|'[^']*'|"[^"\\]*(?:\\.[^"\\]*)*"|\ufdd0/gs;

/** Quotes nest in these, so which text is quoted cannot be told without running bash. */
const nestedQuoting = /\$[({']|`/;

export function markSpaces(path: string): string {
  return path.replaceAll(" ", pathSpace);
}

export function protectMarkedSpaces(command: string): string {
  if (!command.includes(pathSpace)) return command;
  const escaped = nestedQuoting.test(command)
    ? command
    : command.replace(escapeOrQuotedOrSpace, (part) => (part === pathSpace ? "\\ " : part));
  return escaped.replaceAll(pathSpace, " ");
}
