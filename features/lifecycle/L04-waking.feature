@L04
Feature: L04 The turn that a result starts

  @L04.g @needs:background @needs:waking
  Scenario: A parent that a result wakes has the tools and agents that it had before
    Given children run in the background
    And an agent "probe"
    And an agent "understudy"
    And "probe" will be held before it finishes
    When the parent delegates to "probe"
    And that child is being held
    And that child is released, and its result has the parent read a file
    Then in that turn the parent has its model and its tools, and knows of the agent "understudy"
