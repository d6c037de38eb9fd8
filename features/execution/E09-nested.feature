@E09
Feature: E09 Follow-up below the parent

  @E09.a @needs:nesting @needs:revival
  Scenario: A child revives its own child, with its history
    Given the depth limit is 2
    And an agent "boss" that may spawn "helper"
    And an agent "helper"
    And "boss" will start "helper", send it a message once it has finished, and be held
    When the parent delegates to "boss"
    And the child of "boss" is being held
    Then the child of "helper" is sent its history and its owner's message
