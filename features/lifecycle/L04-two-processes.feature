@L04
Feature: L04 Delivery when two processes have one session open

  @L04.e @needs:background @needs:resume @needs:status-events @needs:transcript-files
  Scenario: Of two processes on one session, only the one that started a child gets its result
    Given children run in the background
    And an agent "probe"
    And "probe" will be held before it finishes
    When the parent delegates to "probe"
    And that child is being held
    And a second process opens the same session
    And a prompt has been acknowledged, while the parent's reply is held
    And that child is released
    And that child has ended
    Then the second process is not told the result of that child
    When the parent's reply is released
    Then one message of the parent's conversation has the result of that child
