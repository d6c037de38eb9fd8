@T04 @needs:terminal
Feature: T04 Control sequences

  Background:
    Given the target starts in terminal mode
    And an agent "probe"
    And "probe" will say, print and yield escape sequences
    When the parent delegates to "probe"
    And the parent's turn ends

  @T04.a @needs:results-on-screen
  Scenario: Escape sequences in a child's output do not reach the terminal in the main view
    When the parent takes another turn
    Then the screen shows that child's answer, and no sequence of its has reached the terminal

  @T04.a @needs:hub
  Scenario: Escape sequences in a child's output do not reach the terminal in its transcript
    When a long answer of the parent pushes that child's result off the screen
    And the user opens the Hub and the first transcript
    Then the screen shows that child's answer, and no sequence of its has reached the terminal
