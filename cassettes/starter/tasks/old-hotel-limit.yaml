task_id: old-hotel-limit
prompt: >-
  The auditor is asking about a hotel bill from June 2025. What was our limit per night back then? Old policies
  are in the archive.
category: same_name
tags: [read]
servers_used: [archive]
reference_take: old-hotel-limit
complexity: { trace_depth: 2 }
checkpoints:
  - checkpoint_id: evidence
    kind: value_produced
    required: false
    predicate: { contains_all: [115 EUR] }
answer: [115]
nothing_else: { except: [git.git_set_working_dir] }
