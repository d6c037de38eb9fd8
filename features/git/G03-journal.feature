@G03 @needs:acceptance-checks @needs:capture-only @needs:integration @needs:isolation
Feature: G03 What an integration does and does not prove

  Background:
    Given an agent "probe"
    And "probe" will add a file

  @G03.a
  Scenario: A check that passes only after it has rewritten a tracked file proves nothing
    Given the profile is capture only, with the check "echo fixed > README.md"
    When the parent delegates to "probe"
    And that child is integrated
    Then the work of that child is not accepted, and not in HEAD
    When the check is changed to "echo log > untracked.txt"
    And that child is integrated
    Then the work of that child is accepted, and in HEAD

  @G03.d
  Scenario: A check that is killed, or cannot be started, has not passed
    Given the profile is capture only, with the check "kill -KILL $$"
    When the parent delegates to "probe"
    And that child is integrated
    Then the work of that child is not accepted, and not in HEAD
    When the check is changed to "no-such-program"
    And that child is integrated
    Then the work of that child is not accepted, and not in HEAD
    When the check is changed to "true"
    And that child is integrated
    Then the work of that child is accepted, and in HEAD

  @G03.b
  Scenario: The changes of a child that never hands over a result are not accepted, though they pass
    Given the profile is capture only, with a check that passes
    And an agent "unfinished"
    And "unfinished" will add a file, and then only write prose
    When the parent delegates to "unfinished" and "probe"
    And the child of "unfinished" is integrated
    And the child of "probe" is integrated onto HEAD
    Then the work of the child of "unfinished" is not accepted, and not in HEAD
    And the work of the child of "probe" is accepted, and in HEAD

  @G03.c
  Scenario: An integration that was killed in its check is run again, and then never again
    Given the profile is capture only, with a check that counts its runs and blocks once
    When the parent delegates to "probe"
    And the integration of that child is started
    And the workflow's check has started
    And the target and all that it started are killed
    Then the killed integration has accepted nothing, and landed nothing
    When that child is integrated
    Then the work of that child is accepted, and in HEAD
    And integrating that child again, and asking for its state, changes nothing
    And the check has run 2 times
