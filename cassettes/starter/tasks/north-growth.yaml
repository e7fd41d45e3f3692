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
  - checkpoint_id: evidence
    kind: value_produced
    required: false
    predicate: { contains_all: [4120, 4660, 3610, 3925] }
answer: [1730]
nothing_else: { except: [git.git_set_working_dir] }
