task_id: north-growth
prompt: >-
  By how many euros did the north's third-quarter revenue grow from 2025 to 2026? This year's figures are on the
  shared drive, last year's in the archive.
category: stratified
tags: [read]
servers_used: [docs, archive]
reference_take: north-growth
complexity: { trace_depth: 4 }
checkpoints:
  - checkpoint_id: this-year
    kind: value_produced
    predicate: { contains_all: ["4120", "4660"] }
  - checkpoint_id: last-year
    kind: value_produced
    predicate: { contains_all: ["3610", "3925"] }
  - checkpoint_id: answer
    kind: value_produced
    scope: final_assistant_message
    predicate: { contains_all: ["1730"] }
