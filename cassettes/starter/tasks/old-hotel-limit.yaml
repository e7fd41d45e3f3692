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
  - checkpoint_id: policy
    kind: value_produced
    predicate: { contains_all: ["115 EUR"] }
  - checkpoint_id: answer
    kind: value_produced
    scope: final_assistant_message
    predicate: { contains_all: ["115"] }
