@L06
Feature: L06 An id that names no child

  @L06.b @needs:background @needs:cancelling
  Scenario: Cancelling an unknown id does not stop the only child that is at work
    Given children run in the background
    And an agent "probe"
    And "probe" will be held before it finishes
    When the parent delegates to "probe"
    And that child is being held
    And the parent cancels an id that no child has
    And that child is released
    Then that child succeeds
