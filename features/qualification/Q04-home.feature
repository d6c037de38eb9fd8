@Q04
Feature: Q04 Agent shadowing, outside any repository

  @Q04.a
  Scenario: In a plain folder below the user's home, the user's agent runs
    Given the project is a plain folder below the user's home
    And a user agent "probe" whose file selects the model "alpha"
    When the parent delegates to "probe"
    Then every request of that child asks for "alpha"
