@E02 @needs:background
Feature: E02 Acknowledgement

  Background:
    Given children run in the background
    And an agent "probe"

  @E02.a
  Scenario: The acknowledgement of a held child marks nothing complete
    Given "probe" will be held before it finishes
    When the parent delegates to "probe"
    And that child is being held
    Then the acknowledgement has no result, and shows that child as running
    When the parent takes another turn
    Then nothing has marked that child as ended

  @E02.a
  Scenario: One child's completion does not complete its held sibling
    Given an agent "quick"
    And "probe" will be held before it finishes
    When the parent delegates to "quick" and "probe"
    And that child is being held
    Then the child of "quick" succeeds
    And nothing has marked that child as ended

  @E02.b @needs:status-events @needs:waking
  Scenario: Completion follows the release, unprompted
    Given "probe" will be held before it finishes
    When the parent delegates to "probe"
    And that child is being held
    And the parent's turn ends
    And that child is released
    Then that child succeeds
    And the runtime announces that child as succeeded, once

  @E02.b @needs:status-events
  Scenario: A failure after the release is not completion
    Given "probe" will be held, and then its provider will refuse
    When the parent delegates to "probe"
    And that child is being held
    And the parent's turn ends
    And that child is released
    Then the parent is told that that child did not succeed, and of the provider's refusal
    And the runtime announces that child as failed, once
