@T04
Feature: T04 Control sequences

  @T04.a
  Scenario Outline: Escape sequences in a child's output do not reach the terminal <where>
    Given the target starts in terminal mode
    And an agent "probe"
    And "probe" will say, print and yield escape sequences
    When the parent delegates to "probe"
    And the parent's turn ends
    And <step>
    Then the screen shows that child's answer, and no sequence of its has reached the terminal

    Examples:
      | where             | step                                            |
      | in the main view  | the parent takes another turn                   |
      | in its transcript | the user opens the Hub and the first transcript |
