task_id: north-total
prompt: >-
  Add up the north's revenue for the third quarter of 2026 and leave the total in reports/north-q3.txt on the
  shared drive, worded like the south's report there.
category: complementary
tags: [write]
servers_used: [docs]
reference_take: north-total
complexity: { trace_depth: 4 }
checkpoints:
  - checkpoint_id: revenue
    kind: value_produced
    predicate: { contains_all: ["4120", "3875", "4660"] }
  - checkpoint_id: report
    kind: tool_effect
    equivalence_set: [{ server_id: docs, tool_name: write_file }]
    final_for: [path]
    arg_predicate:
      must_match:
        path: { regex: '(^|/)reports/north-q3\.txt/?$' }
        content: { contains: "12655" }
ordering:
  - { before_id: revenue, after_id: report }
