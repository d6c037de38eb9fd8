@D13 @needs:forks
Feature: D13 Forks

  Background:
    Given an agent "probe" that may spawn "*"
    And the call to "probe" asks for a fork

  @D13.a
  Scenario: A fork has what the user and the parent have said, and a child after it has not
    Given an agent "plain"
    When the user says "The code word is marzipan."
    And the parent delegates to "probe"
    And the parent delegates to "plain"
    Then every request of the child of "probe" contains "marzipan"
    And the child of "probe" has the parent's first answer
    And no request of the child of "plain" contains "marzipan"

  @D13.b @needs:tool-denial
  Scenario: A fork is denied what its parent is
    Given the write tool is denied
    And "probe" will try writing a file
    When the target runs without that restriction
    And as a control, a fork of "probe" succeeds in writing a file
    And the target is launched again with that restriction
    And the parent delegates to "probe"
    Then what that child tried has had no effect

  @D13.b @needs:depth-limit @needs:nesting
  Scenario: A fork is one level deeper than its parent
    Given the depth limit is 1
    And an agent "helper"
    And "probe" will start "helper", one by one, through the task tool
    When the parent delegates to "probe"
    Then the child of "probe" has run
    And the child of "helper" has made no request
