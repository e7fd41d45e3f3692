task_id: meal-allowance
prompt: >-
  I'm off to a trade fair next week. How much may I spend on meals a day? It should be in policies/expenses.md
  on the shared drive.
category: random
tags: [read]
servers_used: [docs]
reference_take: meal-allowance
complexity: { trace_depth: 1 }
checkpoints:
  - checkpoint_id: evidence
    kind: value_produced
    required: false
    predicate: { contains_all: [47 EUR] }
answer: [47]
nothing_else: { except: [git.git_set_working_dir] }
