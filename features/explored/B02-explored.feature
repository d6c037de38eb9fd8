@B02
Feature: B02 What `assay explore` has found

  @B02.a @needs:background @needs:revival @needs:time-limit
  Scenario: The time limit stops a child that has been revived
    Given children run in the background
    And this tree of children
      | child | owner | started by | waits        | then     |
      | a     | -     | a revival  | on a request | finishes |
    And children have a time limit within which the whole tree can start
    When the tree is started, and every child gets to where it waits
    Then after the time limit, no request or command of "a" goes on
