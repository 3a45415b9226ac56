// lit puts paths into commands as they are, so `%s` falls apart under a folder such as "My Projects", and under
// "O'Brien" two of them quote the pipe in between. We mark what the shell would act on in a path, and escape it
// once the quotes around it are known.

const specials = " '\"$`&;|<>()";
/** Each special character has one of Unicode's noncharacters to stand for it. */
const firstMark = 0xfdd0;
const special = /[ '"$`&;|<>()]/g;
const mark = /[\ufdd0-\ufddb]/;
const significant = /\$\(|[\\'"`()\ufdd0-\ufddb]/g;
const specialWithin: Readonly<Record<string, string>> = { "'": "'", '"': '"$`' };

export function markPath(path: string): string {
  return path.replace(special, (character) => String.fromCharCode(firstMark + specials.indexOf(character)));
}

/** Keeps the list of open quotes up to date. In bash, quoting starts afresh within `$(…)` and backticks. */
function follow(open: string[], token: string, isBash: boolean): void {
  const inner = open.at(-1) ?? "";
  if (token === (inner === "(" ? ")" : inner)) open.pop();
  else if (inner === "'") return;
  else if (token === '"' || (token === "'" && inner !== '"')) open.push(token);
  else if (isBash && token === "`") open.push(token);
  else if (isBash && (token === "$(" || (token === "(" && inner === "("))) open.push("(");
}

function escaped(character: string, quote: string, startsWord: boolean): string {
  if (quote in specialWithin)
    return specialWithin[quote].includes(character) ? `${quote}\\${character}${quote}` : character;
  // In lit's shell, a backslash that starts a word is an ordinary character.
  return `${startsWord ? "''" : ""}\\${character}`;
}

export function protectMarkedPaths(command: string, isBash: boolean): string {
  if (!mark.test(command)) return command;
  const open: string[] = [];
  let escapedOffset = -1;
  return command.replace(significant, (token, offset: number) => {
    const character = mark.test(token) ? specials[token.charCodeAt(0) - firstMark] : undefined;
    if (offset === escapedOffset) return character ?? token;
    if (character) return escaped(character, open.at(-1) ?? "", /[\s<>]/.test(command[offset - 1]));
    if (token === "\\" && open.at(-1) !== "'") escapedOffset = offset + 1;
    else follow(open, token, isBash);
    return token;
  });
}

/** How a path may stand in a finished command: outside quotes, within either kind, and as it is. */
export function spellingsInCommands(path: string): string[] {
  const within = (quote: string): string =>
    path.replace(special, (character) => escaped(character, quote, false));
  return [...new Set([within(""), within("'"), within('"'), path])];
}
