"""A scripted agent. PLAN in its environment names a JSON file of calls, each [TOOL, arguments], and of its answer."""

import json
import os
import sys
from urllib.request import Request, urlopen

url = sys.argv[1]
headers = {"content-type": "application/json", "accept": "application/json, text/event-stream"}


def post(**message):
    with urlopen(Request(url, json.dumps({"jsonrpc": "2.0", **message}).encode(), headers)) as response:
        if "mcp-session-id" in response.headers:
            headers["mcp-session-id"] = response.headers["mcp-session-id"]
        response.read()


with open(os.environ["PLAN"]) as file:
    plan = json.load(file)
client = {"name": "scripted", "version": "1"}
post(id=0, method="initialize", params={"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client})
post(method="notifications/initialized")
post(id=1, method="tools/list")
for number, (name, arguments) in enumerate(plan["calls"], 2):
    post(id=number, method="tools/call", params={"name": name, "arguments": arguments})
print("ANSWER:", plan["answer"])
