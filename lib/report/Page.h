// The fixed text of the HTML report.
#pragma once

namespace ie {

/// The page has no script, and its policy forbids any, and any request.
constexpr const char *pageHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="ie-report-version" content="1">
<title>ie report</title>
<style>
:root { color-scheme: light dark; --page: #fff; --ink: #1d2430; --faint: #5d6877;
  --line: #d8dde4; --panel: #f5f7f9; --good: #17703a; --warn: #975a00; --bad: #b3261e; }
@media (prefers-color-scheme: dark) {
  :root { --page: #14181e; --ink: #e3e8ef; --faint: #9aa5b4; --line: #333c48;
    --panel: #1d232b; --good: #63c98a; --warn: #e5ad4f; --bad: #f28b82; } }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 66rem; margin: 2rem auto;
  padding: 0 1rem; color: var(--ink); background: var(--page); }
h1 { margin-bottom: .5rem; }
h2 { font-size: 1.15rem; margin-top: 2rem; }
h3 { font-size: 1.05rem; margin: 0; overflow-wrap: anywhere; }
a { color: inherit; }
p { margin: .5rem 0; }
code, pre, svg { font: 13px/1.5 ui-monospace, monospace; }
.faint { color: var(--faint); font-weight: normal; }
.rewritten, .valid { --tone: var(--good); }
.refused { --tone: var(--warn); }
.regular, .unrepeated { --tone: var(--faint); }
.invalid { --tone: var(--bad); }
.verdict, figcaption { color: var(--tone); }
.totals { display: flex; flex-wrap: wrap; gap: .75rem; }
.totals div { background: var(--panel); border-radius: 6px; padding: .6rem 1.1rem; }
.totals b { display: block; font-size: 1.5rem; color: var(--tone); }
.scroll, pre, figure { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; padding: .35rem .6rem; border-bottom: 1px solid var(--line); }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
meter { width: 6rem; }
label { display: inline-block; margin: 1rem 1rem .5rem .3rem; }
#rewritten:not(:checked) ~ main .rewritten, #refused:not(:checked) ~ main .refused,
#regular:not(:checked) ~ main .regular { display: none; }
article { border: 1px solid var(--line); border-left: 4px solid var(--tone);
  border-radius: 6px; padding: .9rem 1.1rem; margin: 1rem 0; }
article:target { outline: 2px solid var(--tone); }
pre { background: var(--panel); border-radius: 6px; padding: .6rem 0; max-height: 24rem; tab-size: 4; }
pre span { display: block; padding-right: 1rem; }
pre span::before { content: attr(data-line); display: inline-block; width: 3.2em;
  margin-right: 1em; text-align: right; color: var(--faint); }
pre .cause { background: color-mix(in srgb, var(--warn) 20%, transparent); }
figure { margin: .75rem 0; }
svg { display: block; }
svg rect { fill: var(--panel); stroke: var(--line); }
svg .structure rect, svg .target rect { stroke: var(--tone); stroke-width: 2; }
svg text { fill: var(--ink); text-anchor: middle; }
svg text + text { fill: var(--faint); font-size: 11px; }
svg path { fill: none; stroke: var(--faint); stroke-width: 1.5; }
</style>
)";

} // namespace ie
