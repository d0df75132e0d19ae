"""The report's style sheet. A class that names a label or a region sets --colour."""

STYLE = """
* { box-sizing: border-box; margin: 0 }
body { --colour: #64748b; background: #f1f3f6; color: #1c2533; font: 14px/1.45 system-ui, sans-serif }
.title { --colour: #c2410c } .author, .byline { --colour: #7c3aed } .date { --colour: #be185d }
.abstract { --colour: #047857 } .body, .main { --colour: #1d63d8 } .beside { --colour: #b45309 }
.ok { --colour: #047857 } .not_article { --colour: #b45309 } .blocked, .failed { --colour: #c81e1e }

header, main { padding: 18px max(20px, 50% - 720px) }
header { background: #17202e; color: #fff; overflow-wrap: anywhere }
main { display: grid; gap: 16px; grid-template-columns: minmax(0, 1fr) }
section { background: #fff; border: 1px solid #dfe3ea; border-radius: 8px; padding: 14px 18px; position: relative;
  overflow-x: auto }
h1 { font-size: 21px; line-height: 1.3; margin: 2px 0 8px }
h2 { font-size: 16px }
h3 { font-size: 14px }
h2 + .note { margin-bottom: 10px }
a, summary { color: #1d63d8; cursor: pointer }
code, dt { font: 12px/1.7 ui-monospace, monospace }
.brand { color: #9fb0c8; font-size: 11px; letter-spacing: .12em; text-transform: uppercase }
.facts { color: #c3cedd; display: flex; flex-wrap: wrap; gap: 4px 20px }
.reason { font-size: 16px; margin-top: 10px }
.note, .source, th, dt { color: #5b6779; font-size: 12.5px }
.pair { display: grid; gap: 16px; grid-template-columns: repeat(auto-fit, minmax(min(480px, 100%), 1fr)) }
.pair:empty { display: none }
.pair > table { align-self: start }
.chip, .status { background: var(--colour); border-radius: 4px; color: #fff; font-size: 12px; font-weight: 600;
  padding: 1px 7px; white-space: nowrap }
.chip.before, .chip.between, .chip.after { background: #e8ebf0; color: #4b5667; font-weight: 400 }
.meter, .marginal { font-size: 12.5px; font-variant-numeric: tabular-nums; white-space: nowrap }
.meter i { background: #e3e7ee; border-radius: 3px; display: inline-block; margin-right: 7px; overflow: hidden;
  width: 64px }
.meter b { background: #334155; display: block; height: 7px }

.field, dl { border-top: 1px solid #e8ebf0; overflow-wrap: anywhere; padding: 8px 0 }
.about { align-items: center; display: flex; gap: 10px; margin-bottom: 3px }
.about .meter, .energy .meter { margin-left: auto }
.value { white-space: pre-wrap }
.opening { display: block }
.opening span { color: #1c2533 }
.opening em { font-style: normal; white-space: nowrap }
[open] > .opening span, dl:empty { display: none }
dl { display: grid; gap: 1px 14px; grid-template-columns: auto 1fr }
dt, dd .about { white-space: nowrap }
dd { align-items: baseline; display: flex; gap: 12px; justify-content: space-between }
dd .about { margin: 0 }
.doubts { background: #fef3c7; border-radius: 4px; margin-bottom: 8px; padding: 4px 8px }

table { border-collapse: collapse; font-size: 13px; width: 100% }
th { font-weight: 600; text-align: left; white-space: nowrap }
th, td { border-bottom: 1px solid #e8ebf0; padding: 4px 8px; vertical-align: baseline }
td { max-width: 46vw; overflow-wrap: break-word }
.chosen { background: #f1f6ff }
tr:has(:target) { background: #fef3c7 }

section:has(> .picture) { display: flex; flex-direction: column }
.picture { border: 1px solid #dfe3ea; flex: 1; min-height: 460px; position: relative }
.picture > div { inset: 0; overflow-y: auto; position: absolute }
.picture svg { display: block; width: 100% }
.switches { background: #eceff4; border-radius: 6px; display: flex; padding: 2px; position: absolute; right: 18px;
  top: 10px }
.switches label { border-radius: 5px; cursor: pointer; font-size: 12.5px; padding: 2px 11px }
.switches input { opacity: 0; position: absolute }
.switches label:has(:checked) { background: #17202e; color: #fff }
.switches label:has(:focus-visible) { outline: 2px solid #1d63d8 }
.layer { display: none }
section:has([value=fields]:checked) .layer.fields, section:has([value=glyphs]:checked) .layer.glyphs,
section:has([value=cuts]:checked) .layer.cuts { display: inline }
rect, path { vector-effect: non-scaling-stroke }
.box { fill: var(--colour); fill-opacity: .09; stroke: var(--colour); stroke-width: 1.5 }
.column { fill: none; stroke: #1d63d8; stroke-width: 3 }
.text { fill: #dde2ea }
.veil { fill: #fff; opacity: .85 }
.glyph { fill: none; stroke: #17202e; stroke-width: 1.2 }
.plate { fill: var(--colour) }
.tag text { fill: #fff; font: 600 18px ui-monospace, monospace; text-anchor: middle }

div.cuts { display: grid; gap: 16px 20px; grid-template-columns: repeat(auto-fill, minmax(280px, 1fr)) }
figure { align-items: center; display: flex; gap: 12px }
figure svg { flex: none; height: 112px; overflow: visible; width: 112px }
figcaption { flex: 1; max-width: 170px }
figcaption .meter i { width: 40px }
figcaption .note { margin-bottom: 6px }
.piece { fill: #f1f3f6; stroke: #b6c0cf }
.taken { fill: #cfe0fd; stroke: #1d63d8 }
.energy { display: flex; font-size: 12.5px; gap: 8px }
"""
