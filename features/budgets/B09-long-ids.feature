@B09
Feature: B09 Long ids

  @B09.g
  Scenario: Calls with very long ids start children, and are carried out in them
    Given an agent "first"
    And an agent "second"
    And the provider gives each call an id of over 5000 characters
    When the parent delegates to "first" and "second"
    Then the child of "first" succeeds
    And the child of "second" succeeds
    And the tool's answer to the child of "first" contains "A small project."
