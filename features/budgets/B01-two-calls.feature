@B01
Feature: B01 Two calls in one reply

  @B01.e
  Scenario: The children of two calls in one reply are at work at once
    Given the agents "a" and "b", which will each be held
    When the parent delegates to "a" and "b", by a call each in one reply
    Then just "a" and "b" are at work
    When every child is released
    Then the child of "a" succeeds
    And the child of "b" succeeds

  @B01.e
  Scenario: What follows two delegations in one reply is carried out too
    Given an agent "a"
    And an agent "b"
    And an agent "last"
    When the parent delegates to "a", "b" and "last", by a call each, with a read before the last
    Then the child of "a" succeeds
    And the child of "last" succeeds
