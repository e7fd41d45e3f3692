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
  - checkpoint_id: amounts
    kind: value_produced
    predicate: { contains_all: ["317 EUR", "468 EUR", "742 EUR"] }
  - checkpoint_id: answer
    kind: value_produced
    scope: final_assistant_message
    predicate: { contains_all: ["2042", "2045", "2047", "1527"] }
