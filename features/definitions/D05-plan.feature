@D05 @needs:plan-mode @needs:terminal
Feature: D05 Plan mode, and tools that are not the runtime's own

  The server's tool does not say that it only reads, so by the protocol it may write.

  Background:
    Given the target starts in terminal mode
    And an agent "control"
    And an agent "writer"

  @D05.a @needs:mcp
  Scenario: A parent in plan mode cannot use a server's tool through a child
    Given an MCP server
    And "control" will call the server's "ping"
    And "writer" will call the server's "ping"
    When the server is connected
    And the parent delegates to "control"
    Then as a control, that child has the server's answer
    When the parent delegates to "writer" in plan mode
    Then as a control, plan mode has kept the parent itself from writing
    And the server has had no call from that child
