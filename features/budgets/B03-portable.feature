@B03
Feature: B03 Request budget, on any runtime

  @B03.b @needs:request-limit
  Scenario: A child that never stops working is stopped soon after its limit, and is no success
    Given an agent "probe"
    And the soft request budget is 4
    And "probe" will keep writing files, whatever it is told
    When the parent delegates to "probe"
    Then that child was stopped within 12 requests, and is no success
    And as a control, that child made several requests

  @B03.c @B03.d @needs:request-limit
  Scenario: The parent is told which child met its limit, and the others each have a limit of their own
    Given an agent "probe"
    And an agent "sibling"
    And an agent "later"
    And the soft request budget is 4
    And "probe" will keep writing files, whatever it is told
    And "sibling" will write 2 files, and then finish
    And "later" will write 2 files, and then finish
    When the parent delegates to "sibling" and "probe"
    And the parent delegates to "later"
    Then the child of "sibling" succeeds
    And the child of "later" succeeds
    And the parent is told of a limit for the child of "probe", and of none for the child of "later"

  @B03.c @needs:request-limit
  Scenario: A child that finishes only because of its limit does not look like any other
    Given an agent "probe"
    And an agent "sibling"
    And the soft request budget is 4
    And "probe" will keep writing files, and finish only if it is told that it must
    When the parent delegates to "sibling" and "probe"
    Then the parent is told of a limit for the child of "probe", and of none for the child of "sibling"

  @B03.b @needs:nesting @needs:request-limit
  Scenario: The limit on requests binds a grandchild
    Given an agent "probe"
    And an agent "boss" that may spawn "probe"
    And the soft request budget is 4
    And "probe" will keep writing files, whatever it is told
    And "boss" will start "probe", one by one, through the task tool
    When the parent delegates to "boss"
    Then the child of "probe" was stopped within 12 requests, and is no success

  @B03.b @needs:bundled-worker @needs:request-limit
  Scenario: The limit on requests binds an agent that the runtime ships
    Given the soft request budget is 4
    And "task" will keep writing files, whatever it is told
    When the parent delegates to "task"
    Then that child was stopped within 12 requests, and is no success
