@L09 @needs:background
Feature: L09 External children

  Background:
    Given children run in the background

  @L09.a @needs:cancelling @needs:child-list @needs:external-children @needs:status-events
  Scenario: Another program is listed, gives its result and is stopped like any child
    Given an agent "outside" that is another program
    When the parent delegates to "outside", to be answered
    Then that child succeeds
    When the parent delegates to "outside", to be stalled
    Then the parent's list has that child as "running"
    When the parent cancels that child
    Then the runtime announces that child as cancelled, once
    And no process of that program is left

  @L09.b @needs:external-children
  Scenario: The program runs only when chosen, and without the parent's provider variables
    Given an agent "outside" that is another program
    And an agent "probe"
    And the environment has a provider's key and base URL
    When the parent delegates to "probe"
    Then that child succeeds
    And the program has not been started
    When the parent delegates to "outside", to be answered
    Then that child succeeds
    And the program has seen neither variable

  @L09.b @needs:external-children
  Scenario: A program that cannot be launched is replaced by nothing
    Given an agent "outside" that is a missing program
    When the parent delegates to "outside"
    Then that child fails for "failed launch", without a request

  @L09.a @needs:external-children
  Scenario: A program that crashes or refuses after it has said something is no success
    Given an agent "outside" that is another program
    When the parent delegates to "outside", which says something and then crashes
    Then that child does not succeed
    When the parent delegates to "outside", which says something and then refuses
    Then that child does not succeed

  @L09.a @needs:external-children @needs:isolation
  Scenario: A program that is isolated works in its copy
    Given children can be isolated, and nothing is applied
    And an agent "outside" that is another program
    When the parent delegates to "outside" in isolation, where it writes a file
    Then the program's file is kept, and is not in the user's checkout
