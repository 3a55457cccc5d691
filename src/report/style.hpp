#pragma once

#include <string_view>

namespace mpindex::report {

/// A colour's class sets `--c`, which bars, keys and shapes all paint with.
inline constexpr std::string_view style_sheet = R"css(
:root {
  color-scheme: light dark;
  --page: #fff; --panel: #f5f6f8; --text: #1b2230; --quiet: #5c6675; --rule: #e1e5eb;
  --read: #2fb39b; --parse: #3f73d1; --exchange: #d9433b; --wait: #dfe3e9; --merge: #f2b138; --write: #71409b;
  --ink: #3f73d1; --fit: #d9541e;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #13171e; --panel: #1c222c; --text: #e4e8ee; --quiet: #9aa5b5; --rule: #2c3441;
    --read: #46c7af; --parse: #4779d4; --exchange: #f0645a; --wait: #343d4b; --merge: #e8b04a; --write: #cfa5f0;
    --ink: #6b9bef; --fit: #ff9a5c;
  }
}
.read { --c: var(--read) } .parse { --c: var(--parse) } .exchange { --c: var(--exchange) } .wait { --c: var(--wait) }
.merge { --c: var(--merge) } .write { --c: var(--write) } .ink { --c: var(--ink) } .fit { --c: var(--fit) }

body {
  max-width: 1040px; margin: 0 auto; padding: 36px 20px 64px; background: var(--page); color: var(--text);
  font: 15px/1.5 Inter, system-ui, sans-serif; print-color-adjust: exact;
}
h1 { margin: 0; font-size: 30px; line-height: 1.25 }
h2 { margin: 44px 0 12px; font-size: 20px }
h3 { margin: 18px 0 2px; font-size: 15px }
h1, h2, h3, b, strong { font-weight: 600 }
p { margin: 0 0 12px; overflow-wrap: anywhere }
small, .note { color: var(--quiet); font-size: 13px; font-weight: 400 }
code, td bdi, p bdi { font: 13px ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace }
code { white-space: nowrap }
bdi { overflow-wrap: anywhere; white-space: pre-wrap }
a, summary { color: var(--ink); text-decoration: none; cursor: pointer }
a:hover { text-decoration: underline }
header p { margin: 2px 0; color: var(--quiet) }
nav { display: flex; flex-wrap: wrap; gap: 2px 20px; font-size: 14px }

dl { display: flex; flex-wrap: wrap; gap: 16px 40px; margin: 22px 0 12px; padding: 16px 0; border: solid var(--rule); border-width: 1px 0 }
dl div { flex: auto }
dt { color: var(--quiet); font-size: 13px }
dd { margin: 0; font-size: 22px; font-weight: 600 }
dd small { display: block }

.finding {
  display: grid; grid-template-columns: 100px 1fr 1fr; gap: 6px 24px; margin-bottom: 8px; padding: 14px 18px;
  border-left: 4px solid var(--c); border-radius: 4px; background: var(--panel);
}
.finding h3, .finding p { margin: 0 }
.finding strong { display: block; font-size: 28px; line-height: 1.15 }
.finding b { display: block }
.finding div:empty::after { content: "cost not measured"; color: var(--quiet); font-size: 13px }

.columns { display: grid; grid-template-columns: 1fr 1fr; gap: 12px 40px; align-items: start }
.columns > * { min-width: 0; margin: 0 }
figure h3 { margin-top: 4px }
.law { margin: 0; font-size: 18px }
.law sup { line-height: 0 }
.key { margin-right: 16px; white-space: nowrap }
.key i { display: inline-block; width: 11px; height: 11px; margin-right: 6px; border-radius: 2px; background: var(--c) }

.scroll { overflow-x: auto }
table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { padding: 5px 8px; border-bottom: 1px solid var(--rule); text-align: right; white-space: nowrap }
th { color: var(--quiet); font-size: 13px; font-weight: 500 }
.text { min-width: 5em; overflow: hidden; text-align: left; white-space: normal }
.bars { width: 28%; min-width: 48px }
.bars.short { width: 72px }
.bars i { display: block; min-width: 1px; height: 10px; border-radius: 2px; background: var(--c) }
#skipped .scroll, details { margin: 4px 0 12px }
#skipped th:first-child { width: 32% }
#skipped th:last-child { width: 52% }

svg { display: block; width: 100% }
svg.full { min-width: 720px; margin-bottom: 10px }
svg.half { max-width: 560px }
text { fill: var(--quiet); font-size: 12px }
path, rect { fill: var(--c, none) }
.lane, .rows, .grid, .tick { shape-rendering: crispEdges }
.rows path { stroke: var(--c) }
.grid { stroke: var(--rule) }
.tick { stroke: var(--quiet) }
.line { fill: none; stroke: var(--c); stroke-width: 2.5; stroke-linecap: round; stroke-linejoin: round }
.line.fit { stroke-width: 1.75; stroke-dasharray: 6 5 }

@media screen and (max-width: 760px) { .columns, .finding { grid-template-columns: 1fr } }
@media print { nav { display: none } section { break-inside: avoid } svg.full { min-width: 0 } }
)css";

}  // namespace mpindex::report
