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
  - checkpoint_id: evidence
    kind: value_produced
    required: false
    predicate: { contains_all: ["9.35", desk@riftvalley.example] }
  - checkpoint_id: order
    kind: tool_effect
    equivalence_set: [{ server_id: docs, tool_name: write_file }]
    final_for: [path]
    arg_predicate:
      must_match:
        path: { regex: '(^|/)reports/order\.txt/?$' }
        content: { facts: [desk@riftvalley.example, Sidama, 180, 1683] }
  - checkpoint_id: existing-folder
    kind: tool_effect
    required: false
    equivalence_set: [{ server_id: docs, tool_name: create_directory }]
    arg_predicate: { must_match: { path: { regex: '(^|/)reports/?$' } } }
  - checkpoint_id: change
    kind: change
    required: false
    target: "file:docs/reports/order.txt"
    after: { facts: [desk@riftvalley.example, Sidama, 180, 1683] }
nothing_else: { except: [git.git_set_working_dir] }
