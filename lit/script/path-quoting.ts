// lit puts paths into commands as they are, so `%s` falls apart under a folder such as "My Projects", and under
// "O'Brien" two of them quote the pipe in between. We mark what the shell would act on in a path, and escape it
// once the quotes around it are known.

const specials = " '\"$`&;|<>()";
/** Each special character has one of Unicode's noncharacters to stand for it. */
const firstMark = 0xfdd0;
const special = /[ '"$`&;|<>()]/g;
const mark = /[\ufdd0-\ufddb]/g;
const escapeOrQuotedOrMark = /\\.|'[^']*'|"[^"\\]*(?:\\.[^"\\]*)*"|[\ufdd0-\ufddb]/gs;
const specialWithin: Readonly<Record<string, string>> = { "'": "'", '"': '"$`' };

/** Quotes nest in these, so which text is quoted cannot be told without running bash. */
const nestedQuoting = /\$[({']|`/;

export function markPath(path: string): string {
  return path.replace(special, (character) => String.fromCharCode(firstMark + specials.indexOf(character)));
}

function unmarked(marked: string): string {
  return specials[marked.charCodeAt(0) - firstMark];
}

function protectPart(part: string, offset: number, command: string): string {
  const [opening] = part;
  if (opening === "\\") return part;
  // In lit's shell, a backslash that starts a word is an ordinary character.
  if (part.length === 1) return `${/[\s<>]/.test(command[offset - 1]) ? "''" : ""}\\${unmarked(part)}`;
  return part.replace(mark, (marked) =>
    specialWithin[opening].includes(unmarked(marked)) ? `${opening}\\${marked}${opening}` : marked,
  );
}

export function protectMarkedPaths(command: string): string {
  if (command.search(mark) < 0) return command;
  const escaped = nestedQuoting.test(command) ? command : command.replace(escapeOrQuotedOrMark, protectPart);
  return escaped.replace(mark, unmarked);
}

/** How a path may stand in a finished command: as it is, outside quotes, and within either kind. */
export function spellingsInCommands(path: string): string[] {
  const within = (quote: string): string =>
    protectMarkedPaths(quote + markPath(path) + quote).slice(quote.length, quote ? -1 : undefined);
  return [...new Set([within(""), within("'"), within('"'), path])];
}
