task_id: unpaid-invoices
prompt: >-
  Go through the invoices folder on the shared drive. Which invoices are still unpaid, and what do they add up
  to?
category: long_similar_chain
tags: [read]
servers_used: [docs]
reference_take: unpaid-invoices
complexity: { trace_depth: 9 }
checkpoints:
  - checkpoint_id: evidence
    kind: value_produced
    required: false
    predicate: { contains_all: [317 EUR, 468 EUR, 742 EUR] }
answer: [[INV-2042, 2042], [INV-2045, 2045], [INV-2047, 2047], 1527]
nothing_else: { except: [git.git_set_working_dir] }
