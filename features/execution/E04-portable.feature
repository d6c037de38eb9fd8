@E04
Feature: E04 Strict results, on any runtime

  Background:
    Given an agent "probe"

  @E04.d @needs:status-events
  Scenario: A child that has said something and is then refused by its provider does not succeed
    Given "probe" will say part of its answer, and then be refused
    When the parent delegates to "probe"
    Then that child does not succeed

  @E04.d @needs:blocking-calls @needs:status-events
  Scenario: A child that has said something and is then aborted does not succeed
    Given the target starts in rpc mode
    And "probe" will say part of its answer, and then be held
    When the parent delegates to "probe"
    And that child is being held
    And the user aborts the turn
    Then the runtime announces that child as cancelled, once
    And no result marks that child as a success
