@L04 @needs:background
Feature: L04 A result that an extension could hold up

  Background:
    Given children run in the background
    And an agent "probe"

  @L04.h @needs:child-shutdown
  Scenario: A hook that hangs at a child's shutdown does not hold its result back
    Given the probe runs a command that blocks when a child is shut down
    And idle children are parked at once
    When the parent delegates to "probe"
    And the hook of that child's shutdown is running
    Then that child succeeds
    When the command is released
    Then the parent has been told of each child exactly once
