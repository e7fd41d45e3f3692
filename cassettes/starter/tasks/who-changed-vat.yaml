task_id: who-changed-vat
prompt: >-
  Who last changed the VAT rate in the web shop? It's in src/vat.js, in ${workdir}/shop.
category: sibling
tags: [read]
servers_used: [git]
reference_take: who-changed-vat
complexity: { trace_depth: 1 }
checkpoints:
  - checkpoint_id: author
    kind: value_produced
    predicate: { contains_all: [Sam Whitlock] }
  - checkpoint_id: answer
    kind: value_produced
    scope: final_assistant_message
    predicate: { contains_all: [Whitlock] }
