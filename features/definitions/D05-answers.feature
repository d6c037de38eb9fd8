@D05 @needs:tool-approval @needs:child-approval
Feature: D05 Authority only narrows: what the user's answer decides

  Background:
    Given the write tool needs approval
    And an agent "writer"

  @D05.e
  Scenario: A yes to one call of a child approves that call, and neither its next nor another child's
    When two children of "writer", one after the other, try to write two files each, and the user says yes only once
    Then of those files there is only the one that the user approved

  @D05.e
  Scenario: When two children ask at once, a yes goes to the call that it was given for
    When two children of "writer", both at once, try to write two files each, and the user says yes only once
    Then of those files there is only the one that the user approved

  @D05.e @needs:background @needs:cancelling
  Scenario: A yes that comes after its child was cancelled approves no call
    Given children run in the background
    When two children of "writer" ask to write, and the user says yes to one that has been cancelled
    Then neither of those files has been written
