/// <reference lib="dom" />
// The script of the HTML report. It must import no code, since it is copied into the page alone.
import type { PageData, Row, Section } from "./data.ts";

/** A browser is slow to lay out many more rows at once. */
const pageSize = 500;
const mostOpenAtStart = 5;

function byId<Kind extends HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

const data = JSON.parse(byId("data").textContent ?? "") as PageData;
const search = byId<HTMLInputElement>("search");
const order = byId<HTMLSelectElement>("order");
const tones = new Map(data.groups.map(({ code, tone }) => [code, tone]));
const hiddenCodes = new Set<string>();
const longest = data.rows.reduce((most, { seconds = 0 }) => Math.max(most, seconds), 0);
let limit = pageSize;

function renderSection({ title, text, segments = [{ text }] }: Section): HTMLElement[] {
  const pieces = segments.map(({ text, style }) =>
    style ? element(style.endsWith("-mark") ? "mark" : "span", style, text) : text,
  );
  return [element("h2", "", title), element("pre", "", ...pieces)];
}

function renderRow({ name, code, seconds, sections }: Row, position: number): HTMLElement {
  const tone = tones.get(code) ?? "";
  const bar = Object.assign(element("meter", ""), { max: longest, value: seconds ?? 0, ariaHidden: "true" });
  const time = element("span", "time", seconds === undefined ? "" : `${seconds.toFixed(3)}s`);
  const cells = [element("b", tone, code), element("span", "name", name), time, bar];
  if (sections.length === 0) return element("div", "test", element("div", "line", ...cells));

  const parts = sections.flatMap(renderSection);
  const details = element("details", "test", element("summary", "line", ...cells), ...parts);
  details.open = tone === "failed" && position < mostOpenAtStart;
  return details;
}

function matchingRows(): Row[] {
  const query = search.value.toLowerCase();
  const has = (text: string): boolean => text.toLowerCase().includes(query);
  const rows = data.rows.filter(
    ({ code, name, sections }) =>
      !hiddenCodes.has(code) && (has(name) || sections.some(({ text }) => has(text))),
  );
  return order.value === "time" ? rows.sort((a, b) => (b.seconds ?? 0) - (a.seconds ?? 0)) : rows;
}

function show(newLimit = pageSize): void {
  limit = newLimit;
  const rows = matchingRows();
  byId("tests").replaceChildren(...rows.slice(0, limit).map(renderRow));
  byId("count").textContent = `Showing ${Math.min(limit, rows.length)} of ${rows.length} matching tests`;
  byId("more").hidden = rows.length <= limit;
}

function renderFilter({ code, label, count, tone }: PageData["groups"][number]): HTMLElement {
  const box = Object.assign(element("input", ""), { type: "checkbox", checked: true });
  box.addEventListener("change", () => {
    if (box.checked) hiddenCodes.delete(code);
    else hiddenCodes.add(code);
    show();
  });
  return element("label", tone, box, ` ${label} (${count})`);
}

document.title = byId("heading").textContent = data.heading;
byId("remark").textContent = data.remark;
byId("filters").append(...data.groups.map(renderFilter));
search.addEventListener("input", () => show());
order.addEventListener("change", () => show());
byId("more").addEventListener("click", () => show(limit + pageSize));
show();
