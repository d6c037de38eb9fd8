@P02
Feature: P02 Settings with a mistake

  @P02.c @needs:concurrency-limit @needs:tool-denial
  Scenario: An invalid limit beside a denial does not give a child the denied tool
    Given an agent "probe"
    And "probe" will try writing a file
    When the parent delegates to "probe"
    Then as a control, what that child tried has had its effect
    When the user denies the write tool, sets the cap on children to -3, and launches again
    Then a child of "probe" cannot write, if the target starts one at all
