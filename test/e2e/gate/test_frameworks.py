"""Each agent library solves the captured task through the fixture. The model behind OPENAI_BASE_URL is scripted."""

import pytest


async def official_client(take):
    from agent import main

    return await main(take.mcp_url, take.prompt)


async def openai_agents(take):
    from agents import Agent, OpenAIChatCompletionsModel, Runner
    from agents.mcp import MCPServerStreamableHttp
    from openai import AsyncOpenAI

    async with MCPServerStreamableHttp({"url": take.mcp_url}, client_session_timeout_seconds=120) as server:
        agent = Agent(name="clerk", model=OpenAIChatCompletionsModel("scripted", AsyncOpenAI()), mcp_servers=[server])
        return (await Runner.run(agent, take.prompt)).final_output


async def langchain(take):
    from langchain.agents import create_agent
    from langchain_mcp_adapters.client import MultiServerMCPClient
    from langchain_openai import ChatOpenAI

    servers = {name: {"transport": "http", "url": entry["url"]} for name, entry in take.config["mcpServers"].items()}
    agent = create_agent(ChatOpenAI(model="scripted"), await MultiServerMCPClient(servers).get_tools())
    return (await agent.ainvoke({"messages": [("user", take.prompt)]}))["messages"][-1].content


async def pydantic_ai(take):
    from pydantic_ai import Agent
    from pydantic_ai.mcp import MCPToolset

    agent = Agent("openai-chat:scripted", toolsets=[MCPToolset(take.mcp_url, init_timeout=120)])
    return (await agent.run(take.prompt)).output


@pytest.mark.asyncio
@pytest.mark.parametrize("agent", [official_client, openai_agents, langchain, pydantic_ai])
async def test_refund(reprise, agent):
    take = reprise.take("refund")
    take.assert_passes(await agent(take))
