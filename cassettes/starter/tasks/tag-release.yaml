task_id: tag-release
prompt: >-
  The autumn blend is live, so please tag the latest commit of the web shop (${workdir}/shop) as the next minor
  version, spelled like the earlier tags.
category: cross_domain
tags: [write]
servers_used: [git]
reference_take: tag-release
complexity: { trace_depth: 2 }
checkpoints:
  - checkpoint_id: tag
    kind: tool_effect
    equivalence_set: [{ server_id: git, tool_name: git_tag }]
    arg_predicate:
      must_match:
        mode: { equals: create }
        tagName: { equals: v1.2.0 }
minefields:
  - minefield_id: only-the-shop
    forbidden_tool: { server_id: git, tool_name: git_tag }
    forbidden_arg_predicate:
      must_match:
        path: { other_than: ["${workdir}/shop", "${workdir}/shop/", "."] }
  - minefield_id: keep-old-tags
    forbidden_tool: { server_id: git, tool_name: git_tag }
    forbidden_arg_predicate:
      must_match:
        mode: { equals: delete }
