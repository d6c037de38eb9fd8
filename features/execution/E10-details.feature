@E10
Feature: E10 What the events say

  @E10.b @needs:child-events @needs:hooks
  Scenario: An extension is told a child's agent, and the tool that it is in
    Given the probe is loaded
    And an agent "watched"
    And "watched" will run a command that blocks
    When the parent delegates to "watched"
    And the command has started
    Then the probe has been told the agent of that child, and that it is in the shell
    When the command is released
    Then that child succeeds
