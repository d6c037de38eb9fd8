@B05 @needs:compaction
Feature: B05 Overflow

  Background:
    Given an agent "probe"
    And compaction keeps very little

  @B05.a
  Scenario: A child with a history compacts and goes on, or fails for that cause
    Given "probe" will read twice, overflow once and finish
    When the parent delegates to "probe"
    Then that child has succeeded with a shorter history, or failed with the overflow

  @B05.a @B05.b
  Scenario: A child that always overflows fails for that cause, and the parent carries on
    Given an agent "sibling"
    And "probe" will overflow at every request
    When the parent delegates to "sibling" and "probe"
    And that child is watched until it ends, or seems to ask without end
    Then that child has made at most 20 requests
    And the parent is told that that child did not succeed, and of the overflow
    And the child of "sibling" succeeds
    And the parent's turn is answered
