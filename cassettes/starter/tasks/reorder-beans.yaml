task_id: reorder-beans
prompt: >-
  One of our beans is running low; the stock list is on the shared drive. Draft the order in reports/order.txt
  there, with the supplier's email address from the team's memory, the bean, our usual reorder quantity and the
  total at the prices valid from September 2026.
category: stratified
tags: [write]
servers_used: [docs, memory]
reference_take: reorder-beans
complexity: { trace_depth: 8 }
checkpoints:
  - checkpoint_id: price
    kind: value_produced
    predicate: { contains_all: ["9.35"] }
  - checkpoint_id: address
    kind: value_produced
    predicate: { contains_all: ["desk@riftvalley.example"] }
  - checkpoint_id: order
    kind: tool_effect
    equivalence_set: [{ server_id: docs, tool_name: write_file }]
    final_for: [path]
    arg_predicate:
      must_match:
        path: { regex: '(^|/)reports/order\.txt/?$' }
        content: { contains_all: ["desk@riftvalley.example", Sidama, "180", "1683"] }
ordering:
  - { before_id: price, after_id: order }
  - { before_id: address, after_id: order }
