@T05
Feature: T05 Controls

  @T05.a
  Scenario: The user starts, lists, views, answers, stops and clears children by prefix
    Given the target starts in terminal mode
    And the agents "alpha" and "alpine", which will each be held
    When the parent takes another turn
    And the user starts "alpha" from the keyboard
    And the user starts "alpine" from the keyboard
    And the user gives the control "stop" for "alp"
    Then the screen shows "ambiguous"
    And just "alpha" and "alpine" are at work
    When the user gives the control "view" for "alph"
    Then the screen shows the assignment of the child of "alpha" and no other
    When the user gives the control "stop" for "Alpine"
    Then just "alpha" is at work
    And the user's list has just "alpha" and "alpine"
    When the user replies to "alph", and the child of "alpha" is released
    Then the child of "alpha" has had the user's reply
    When the user gives the control "clear" for "alpi"
    Then the user's list has just "alpha"
