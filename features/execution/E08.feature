@E08
Feature: E08 Cancellation

  Background:
    Given an agent "probe"

  @E08.a @needs:concurrency-limit @needs:queueing @needs:status-events
  Scenario Outline: When <stop>, its request and the work queued behind it end
    Given children run in the <where>
    And at most 1 child may run
    And an agent "queued"
    And "probe" will be held before it finishes
    When the parent delegates to "probe" and "queued"
    And the child of "probe" is being held
    And <stop>
    Then the held request of the child of "probe" is closed
    And the runtime announces the child of "probe" as cancelled, once
    When the parent takes another turn
    And the session is closed
    Then the child of "queued" has made no request

    Examples:
      | where      | stop                     |
      | foreground | the user aborts the turn |

    @needs:background @needs:cancelling
    Examples:
      | where      | stop                           |
      | background | the parent cancels every child |

  @E08.a @needs:status-events
  Scenario Outline: When <stop>, a command that <how> ends
    Given the target starts in rpc mode
    And children run in the <where>
    And "probe" will run a command that <how>
    When the parent delegates to "probe"
    And the command has started
    And the command has run for a second
    And <stop>
    Then the command is ended
    And the runtime announces that child as cancelled, once

    @needs:blocking-calls
    Examples:
      | where      | stop                     | how                               |
      | foreground | the user aborts the turn | blocks in a subshell's background |

    @needs:background @needs:cancelling
    Examples:
      | where      | stop                          | how                               |
      | background | the parent cancels that child | blocks in a subshell's background |
      | background | the parent cancels that child | blocks in a session of its own    |

  @E08.a @needs:background @needs:cancelling
  Scenario: Cancelling one child leaves its sibling at work
    Given children run in the background
    And an agent "sibling"
    And "probe" will be held before it finishes
    And "sibling" will be held before it finishes
    When the parent delegates to "sibling" and "probe"
    And the child of "sibling" is being held
    And that child is being held
    And the parent cancels that child
    Then its held request is closed
    When the child of "sibling" is released
    Then the child of "sibling" succeeds

  @E08.b @needs:acceptance-checks @needs:agent-tools @needs:integration @needs:isolation
  Scenario: While the workflow checks a settled child, the session goes on
    Given the workflow integrates by itself, with a check that blocks
    And an agent "reader" that may only read
    And "probe" will change the shared line
    When the parent delegates to "probe"
    And the workflow's check has started
    Then the parent's turn is answered
    When the parent delegates to "reader"
    Then that child succeeds
    When the command is released
    Then the parent is told that the work of the child of "probe" is accepted

  @E08.c @needs:acceptance-checks @needs:integration @needs:isolation @needs:repairs
  Scenario: Repairs stop at their limit
    Given the workflow integrates by itself, with a check that fails, and a limit of 2 on repairs
    And "probe" will change the shared line, at every attempt
    When the parent delegates to "probe"
    Then the parent is told that the work of that child is not accepted
    And there have been 3 attempts
    And the user's repositories are as they were

  @E08.c @needs:acceptance-checks @needs:integration @needs:isolation @needs:repairs
  Scenario: Repairs stop when the user aborts the turn
    Given the workflow integrates by itself, with a check that fails, and a limit of 2 on repairs
    And "probe" will change the shared line, and be held in its first repair
    When the parent delegates to "probe"
    And that child is being held
    And the parent's turn ends
    And the user aborts the turn
    Then its held request is closed
    When the parent takes another turn
    And the session is closed
    Then there have been 2 attempts

  @E08.c @needs:acceptance-checks @needs:cancelling @needs:integration @needs:isolation
  @needs:repairs
  Scenario: Repairs stop when the parent cancels the repair
    Given the workflow integrates by itself, with a check that fails, and a limit of 2 on repairs
    And "probe" will change the shared line, and be held in its first repair
    When the parent delegates to "probe"
    And that child is being held
    And the parent's turn ends
    And the parent cancels the repair
    Then its held request is closed
    And the parent is told that the work of that child is not accepted
    And there have been 2 attempts
