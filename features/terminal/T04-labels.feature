@T04 @needs:terminal
Feature: T04 Control sequences in what a child is called

  @T04.b
  Scenario: Escape sequences in an assignment or a label do not reach the terminal
    Given the target starts in terminal mode
    And an agent "probe"
    And the assignment of "probe", and any label for it, has a tab and escape sequences
    And "probe" will be held before it finishes
    When the parent delegates to "probe"
    And that child is being held
    And the screen has had time to show any label
    Then the screen names that child, and none of those sequences has reached the terminal
    When that child is released
    And the parent's turn ends
    Then the screen names that child, and none of those sequences has reached the terminal
