@D07
Feature: D07 Names of MCP tools

  @D07.a @needs:agent-tools @needs:mcp
  Scenario: An agent can name a server's tool that has a dash and a digit in its name
    Given an MCP server that also has the tool "look-up2"
    And an agent "named" that may only read, and call the server's "look-up2"
    And "named" will call the server's "look-up2"
    When the server is connected
    And the parent delegates to "named"
    Then that child has the server's answer
