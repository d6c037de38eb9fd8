@B01
Feature: B01 Concurrency

  @B01.a @B01.c @needs:batches @needs:concurrency-limit @needs:queueing
  Scenario: Five children run two at a time, in order, and report in batch order
    Given at most 2 children may run
    And the agents "a", "b", "c", "d" and "e", which will each be held
    And "b" will be held, and then its provider will refuse
    When the parent delegates to all of them
    Then just "a" and "b" are at work
    When the child of "b" is released
    Then just "a" and "c" are at work
    When the child of "c" is released
    Then just "a" and "d" are at work
    When all are released, the first one last
    Then never more than 2 requests of children were open at once
    And the results are in the order of the batch

  @B01.a @needs:background @needs:cancelling @needs:concurrency-limit @needs:queueing
  Scenario: A cancelled child frees its slot
    Given children run in the background
    And at most 1 child may run
    And the agents "a" and "b", which will each be held
    When as a control, two children that the task tool starts overlap under a cap of 2
    And the parent delegates to all of them
    Then just "a" is at work
    When the parent cancels the child of "a"
    Then just "b" is at work

  @B01.a @needs:concurrency-limit @needs:queueing @needs:scripted-delegation
  Scenario: The cap holds for children that eval starts
    Given at most 1 child may run
    And the agents "a" and "b", which will each be held
    When as a control, two children that eval starts overlap under a cap of 2
    And the parent starts all of them at once from eval
    And they are given time to overlap
    And all are released, the first one last
    Then never more than 1 request of children was open at once

  @B01.b @needs:concurrency-limit @needs:nesting @needs:queueing
  Scenario: With one slot, a child can still wait for its own child
    Given at most 1 child may run
    And an agent "probe"
    And an agent "boss" that may spawn "probe"
    And "boss" will start "probe", one by one, through the task tool
    When the parent delegates to "boss"
    Then the child of "probe" has run
    And the child of "boss" succeeds

  @B01.b @needs:concurrency-limit @needs:nesting @needs:queueing @needs:scripted-delegation
  @needs:scripts-in-children
  Scenario: With one slot, a child can still wait for a child that its code starts
    Given at most 1 child may run
    And an agent "probe"
    And an agent "boss" that may spawn "probe"
    And "boss" will start "probe", one by one, through eval
    When the parent delegates to "boss"
    Then the child of "boss" succeeds
    And the child of "probe" has run
