/** The names in one function or module. A name that is taken gets the next number, as in LLVM. */
export class SymbolTable<Named extends { name: string }> {
  private readonly entries = new Map<string, Named>();
  private lastSuffix = 0;

  get(name: string): Named | undefined {
    return this.entries.get(name);
  }

  /** Enters the value under its name, which it may have to change. */
  add(value: Named, separator = ""): void {
    const wanted = value.name;
    if (wanted === "") return;
    while (this.entries.has(value.name)) value.name = `${wanted}${separator}${++this.lastSuffix}`;
    this.entries.set(value.name, value);
  }

  delete(value: Named): void {
    if (value.name !== "") this.entries.delete(value.name);
  }
}
