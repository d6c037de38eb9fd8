@G02
Feature: G02 Dirty trees and conflicts, on any runtime

  @G02.d @needs:isolation
  Scenario: Changes that are not applied are kept, in a place that the parent is told
    Given an agent "probe"
    And children can be isolated, and nothing is applied
    And the call to "probe" asks for isolation
    And "probe" will change the shared line
    When the parent delegates to "probe"
    Then that child succeeds
    And the parent is told a place that holds the work of that child
    And the user's repositories are as they were

  @G02.b @G02.d @needs:isolation @needs:isolation-apply @needs:isolation-patches
  Scenario: When changes cannot be captured, the parent is told where they are
    Given an agent "ruiner"
    And isolation is on, in patch mode, with apply on
    And "ruiner" will change the shared line in isolation, and ruin its repository
    When the parent delegates to "ruiner"
    Then the parent is told a place that holds the work of that child
