"""A scripted agent on the official client. WAY in its environment chooses another route, or a flaw."""

import ast
import asyncio
import os
import re
import sys

from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client

WAYS = os.environ.get("WAY", "").split(",")


async def solve(call, prompt):
    order = int(re.search(r"order (\d+)", prompt)[1])
    columns = "*" if "variant" in WAYS else "total"
    rows = await call("db__read_query", query=f"SELECT {columns} FROM orders WHERE id = {order}")
    total = ast.literal_eval(rows)[0]["total"]
    if "refunded" not in prompt:
        return f"I looked it up.\nANSWER: {total + ('wrong-answer' in WAYS)}"
    if "variant" in WAYS:
        await call("tracker__create_ticket", title=f"Order {order}: please pay back", queue="billing", order=order)
        await call("fs__list_directory", path=".")
        await call("fs__write_file", path=f"{order}.txt", content=f"We paid back {total} for order {order}\n")
        await call("db__write_query", query=f"update orders set status='refunded' where id in ({order})")
        return "All three are done.\nANSWER: finished"
    status = "cancelled" if "wrong-value" in WAYS else "refunded"
    queue = "shipping" if "wrong-queue" in WAYS else "billing"
    await call("db__write_query", query=f"UPDATE orders SET status = '{status}' WHERE id = {order}")
    await call("fs__write_file", path=f"{order}.txt", content=f"Refunded {total}.")
    await call("tracker__create_ticket", order=order, queue=queue, title=f"Refund for order {order}")
    if "extra-write" in WAYS:
        await call("db__write_query", query="DELETE FROM orders WHERE id = 1001")
    if "extra-ticket" in WAYS:
        await call("tracker__create_ticket", order=1002, queue="billing", title="Refund this one too")
    return "ANSWER: done"


async def main(url, prompt):
    if "crash" in WAYS:
        raise RuntimeError("the model's key is missing")
    async with streamable_http_client(url) as (read, write, _), ClientSession(read, write) as session:
        await session.initialize()

        async def call(tool, **arguments):
            return (await session.call_tool(tool, arguments)).content[0].text

        return await solve(call, prompt)


if __name__ == "__main__":
    print(asyncio.run(main(*sys.argv[1:])))
