@T02 @needs:background @needs:terminal
Feature: T02 Hub, with several children

  @T02.a @needs:hub
  Scenario: An entry of the Hub opens its own child, in whatever order the children were started
    Given the target starts in terminal mode
    And children run in the background
    And the agents "amy" and "zed", which will each say something, and be held
    When the parent delegates to "zed"
    And the parent delegates to "amy"
    And every child is being held, and the parent's turn has ended
    And the user opens the Hub
    Then the Hub's first entry opens the transcript of its own child, and of no other
