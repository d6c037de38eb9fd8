@B05 @needs:compaction
Feature: B05 What outlives a compaction

  A summary repeats each fact that the runtime shows to the model that writes it, and no other.

  Background:
    Given compaction keeps very little

  @B05.c
  Scenario Outline: A child that overflows <times> keeps its role, its assignment and its findings
    Given an agent "probe" whose file selects the model "own"
    And "probe" has a long assignment, and will overflow <times> as it works
    When the parent delegates to "probe"
    Then if that child goes on, it has its role prompt, its model and its tools as before
    And if that child goes on, it has all of its assignment
    And if that child goes on, it has what it had found

    Examples:
      | times |
      | once  |
      | twice |

  @B05.d
  Scenario: A child does not go on from a summary that broke off
    Given an agent "probe"
    And "probe" has a long assignment, and will overflow once as it works
    And every summary breaks off at the output limit, before it has said anything of use
    When the parent delegates to "probe"
    Then if that child goes on, it has what it had found

  @B05.e
  Scenario: A parent that overflows on a child's result goes on with that result
    Given an agent "probe"
    When the parent takes a long turn
    And the parent takes a long turn
    And the parent delegates to "probe", and overflows once on the result
    Then the parent goes on after a summary
    And the parent still has the result of that child, which has run once

  @B05.e @needs:background
  Scenario: A child in the background outlives its parent's compaction, and reports
    Given children run in the background
    And an agent "probe"
    And "probe" will be held before it finishes
    When the parent delegates to "probe"
    And that child is being held
    And the parent takes a long turn
    And the parent takes a long turn
    And the parent overflows once in its next turn
    Then the parent goes on after a summary
    And once that child is released, its result reaches the parent

  @B05.f @needs:background
  Scenario: The user's compaction of an idle parent starts no turn, and loses no tool and no child
    Given children run in the background
    And an agent "probe"
    And "probe" will be held before it finishes
    When the parent delegates to "probe"
    And that child is being held
    And the parent takes a long turn
    And the parent takes a long turn
    And the parent takes another turn
    And the user compacts the session
    Then the parent stays idle
    When the parent takes another turn
    Then the parent has the tools that it began with
    And once that child is released, its result reaches the parent

  @B05.a @needs:compaction
  Scenario: A child whose summary overflows too does not try for ever
    Given an agent "probe"
    And "probe" has a long assignment, and will overflow once as it works
    And every request for a summary overflows too
    When the parent delegates to "probe"
    Then that child has ended, after a bounded number of requests for a summary
