@L08 @needs:background
Feature: L08 A crash in a child's second spell of work

  @L08.b @needs:child-list @needs:resume @needs:revival
  Scenario: After a crash, a revived child is shown as interrupted, and not with its earlier result
    Given children run in the background
    And an agent "probe"
    When the parent delegates to "probe"
    Then that child succeeds
    When the parent revives that child, which is held after a read
    And that child is being held
    And the parent's turn ends
    And the target and all that it started are killed
    And the session is resumed in a new process
    Then the parent's list, or a result, shows that child as interrupted
