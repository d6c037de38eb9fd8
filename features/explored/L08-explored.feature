@L08
Feature: L08 What `assay explore` has found

  @L08.a
  Scenario: SIGTERM ends the command of a child that is waited for
    Given children run in the foreground
    And this tree of children
      | child | owner | started by | waits        | then     |
      | a     | -     | a call     | in a command | finishes |
    When the tree is started, and every child gets to where it waits
    And the target is sent SIGTERM
    Then after SIGTERM, no request or command of "a" goes on

  @L08.a @needs:background
  Scenario: SIGTERM ends the request of a child in the background
    Given children run in the background
    And this tree of children
      | child | owner | started by | waits        | then     |
      | a     | -     | a call     | on a request | finishes |
    When the tree is started, and every child gets to where it waits
    And the target is sent SIGTERM
    Then after SIGTERM, no request or command of "a" goes on

  @L08.a @needs:background @needs:rpc-mode
  Scenario: An exit ends the request of a child in the background
    Given children run in the background
    And this tree of children
      | child | owner | started by | waits        | then     |
      | a     | -     | a call     | on a request | finishes |
    When the tree is started, and every child gets to where it waits
    And the client closes its end
    Then after an exit, no request or command of "a" goes on
