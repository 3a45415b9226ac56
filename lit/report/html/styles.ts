export const styles = `
:root { color-scheme: light dark; --rule: #8884; --passed: #1a7f37; --failed: #cf222e; --skipped: #7d6400; }
@media (prefers-color-scheme: dark) { :root { --passed: #56d364; --failed: #ff7b72; --skipped: #e3b341; } }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 76rem; margin: 0 auto; padding: 1rem; }
h1 { margin-bottom: 0; }
h2 { font-size: 0.9rem; margin: 0.8rem 0 0.2rem; }
input, select, button { font: inherit; padding: 0.3rem 0.6rem; }
pre { font-size: 13px; margin: 0 0 0.8rem; padding: 0.6rem; overflow-x: auto; background: #8881; }
.controls { display: flex; flex-wrap: wrap; gap: 0.4rem 1rem; margin: 0.6rem 0; }
#search { flex: 1; min-width: 12rem; }
.test { border-top: 1px solid var(--rule); }
.line { display: grid; grid-template-columns: 1rem 7.5rem 1fr 5rem 6rem; gap: 0.5rem; align-items: center; padding: 0.25rem 0; }
.line::before { content: ""; }
summary.line { cursor: pointer; }
summary.line::before { content: "▸"; }
[open] > summary.line::before { content: "▾"; }
.name { overflow-wrap: anywhere; }
.time { text-align: right; font-variant-numeric: tabular-nums; }
meter { width: 100%; }
.error, .warning, .note, .strong { font-weight: bold; }
.faint { opacity: 0.7; }
.expected-mark, .actual-mark { color: Canvas; }
.expected-mark { background: var(--failed); }
.actual-mark { background: var(--passed); }
.actual, .passed { color: var(--passed); }
.expected, .error, .failed { color: var(--failed); }
.warning, .skipped { color: var(--skipped); }
`;
