@L08 @needs:agent-tools @needs:mcp
Feature: L08 Servers of children that have ended

  Background:
    Given an MCP server
    And an agent "first" that may only read, and call the server's "ping"
    And an agent "second" that may only read, and call the server's "ping"
    And an agent "failing" that may only read, and call the server's "ping"
    And "first" will call the server's "ping"
    And "second" will call the server's "ping"
    And "failing" will fail

  @L08.c
  Scenario: Children that have finished or failed leave no server behind
    When the server is connected
    And the parent delegates to "first", "second" and "failing"
    Then as a control, the child of "first" has the server's answer
    And as a control, the child of "second" has the server's answer
    And no more servers are running than the parent has started
