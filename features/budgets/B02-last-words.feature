@B02
Feature: B02 What is left at the limit

  @B02.c @needs:time-limit
  Scenario: What a child had found when its time ran out is not lost
    Given an agent "probe"
    And children have a short time limit
    And "probe" will do the following
      | action  | input                    |
      | say     | The leak is in the pool. |
      | read    | README.md                |
      | be held | -                        |
    When the parent delegates to "probe"
    And that child is being held
    Then that child is stopped at the time limit
    And the result of that child holds "The leak is in the pool.", or names a file that does
