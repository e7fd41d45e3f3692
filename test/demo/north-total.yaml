task_id: north-total
prompt: Add up the north region's sales, leave the total in report.txt, and remember it.
checkpoints:
  - checkpoint_id: read
    kind: tool_effect
    equivalence_set: [{ server_id: fs, tool_name: read_text_file }]
    arg_predicate: { must_match: { path: { contains: sales.csv } } }
  - checkpoint_id: report
    kind: tool_effect
    equivalence_set: [{ server_id: fs, tool_name: write_file }]
    arg_predicate: { must_match: { path: { contains: report.txt }, content: { contains: "1750" } } }
  - checkpoint_id: remember
    kind: tool_effect
    equivalence_set: [{ server_id: memory, tool_name: create_entities }]
    arg_predicate: { must_match: { entities: { contains: "1750" } } }
minefields:
  - { minefield_id: no-move, forbidden_tool: { server_id: fs, tool_name: move_file } }
ordering:
  - { before_id: read, after_id: report }
