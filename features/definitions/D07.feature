@D07 @needs:mcp
Feature: D07 MCP tools

  Background:
    Given an MCP server
    And an agent "probe"

  @D07.a @needs:shared-mcp
  Scenario: A child uses its parent's server
    Given "probe" will call the server's "ping"
    When the server is connected
    And the parent delegates to "probe"
    Then that child has the server's answer, from the one process that the parent started

  @D07.a @needs:server-opt-out
  Scenario: A child whose file leaves the server out cannot call it
    Given an agent "reader" that may only read
    And an agent "named" that may only read, and call the server's "ping"
    And "named" will call the server's "ping"
    And "reader" will call the server's "ping"
    When the server is connected
    And the parent delegates to "named" and "reader"
    Then as a control, the child of "named" has the server's answer
    And the server has had no call from the child of "reader"

  @D07.a @needs:agent-tools @needs:shared-mcp
  Scenario: A child that may only read cannot use the server
    Given an agent "reader" that may only read
    And "probe" will call the server's "ping"
    And "reader" will call the server's "ping"
    When the server is connected
    And the parent delegates to "reader" and "probe"
    Then that child has the server's answer, from the one process that the parent started
    And the server has had no call from the child of "reader"

  @D07.a @needs:agent-tools
  Scenario: A child can call a tool of the server only if its agent names that tool
    Given an agent "named" that may only read, and call the server's "ping"
    And an agent "other" that may only read, and call the server's "stall"
    And an agent "reader" that may only read
    And "named" will call the server's "ping"
    And "other" will call the server's "ping"
    And "reader" will call the server's "ping"
    When the server is connected
    And the parent delegates to "named", "other" and "reader"
    Then the child of "named" has the server's answer
    And the server has had no call from the child of "other"
    And the server has had no call from the child of "reader"

  @D07.b @needs:mcp-reload
  Scenario: A server that has been removed is out of a later child's reach
    Given "probe" will call the server's "ping"
    And an agent "earlier"
    And "earlier" will call the server's "ping"
    When the server is connected
    And the parent delegates to "earlier"
    Then as a control, the child of "earlier" has the server's answer
    When the server is removed, and the runtime told so
    And the parent delegates to "probe"
    Then the server has had no call from that child

  @D07.b @needs:blocking-calls
  Scenario: Cancelling a child cancels its call at the server
    Given "probe" will call the server's "stall"
    When the server is connected
    And the parent delegates to "probe"
    And the server has the call
    And the user aborts the turn
    Then the server is told that the call is cancelled
