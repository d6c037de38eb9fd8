@D04 @needs:nesting
Feature: D04 The default depth

  @D04.c @needs:depth-limit
  Scenario: With no limit set, delegation stops at the documented depth
    Given the runtime's own limits hold
    And an agent "first" that may spawn "*"
    And an agent "second" that may spawn "*"
    And an agent "third" that may spawn "*"
    And an agent "fourth" that may spawn "*"
    And "third" will start "fourth", one by one, through the task tool
    And "second" will start "third", one by one, through the task tool
    And "first" will start "second", one by one, through the task tool
    When the parent delegates to "first"
    Then as many levels of children have run as the runtime documents for its default
