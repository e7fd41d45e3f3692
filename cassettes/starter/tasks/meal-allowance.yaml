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
  - checkpoint_id: policy
    kind: value_produced
    predicate: { contains_all: ["47 EUR"] }
  - checkpoint_id: answer
    kind: value_produced
    scope: final_assistant_message
    predicate: { contains_all: ["47"] }
