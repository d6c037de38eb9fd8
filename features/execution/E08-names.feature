@E08
Feature: E08 Cancellation, among names that look alike

  @E08.d @needs:background @needs:cancelling @needs:child-names
  Scenario: Cancelling a child stops none whose name begins or ends with its own
    Given children run in the background
    And the agents "short", "longer" and "later", which will each be held
    And the call to "short" names its child "Fix"
    And the call to "longer" names its child "FixTests"
    And the call to "later" names its child "HotFix"
    When the parent delegates to all of them
    And every child is being held, and the parent's turn has ended
    And the parent cancels the child of "short"
    Then the held request of the child of "short" is closed
    And once they are released, the children of "longer" and "later" succeed
